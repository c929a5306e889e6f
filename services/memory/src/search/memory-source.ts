import type { Actor } from '#libs/contracts';

export type MemoryText = {
  id: string;
  text: string;
  at: Date;
  /** Null for the whole team. It may name too many people, never too few. */
  readers: string[] | null;
  /** A project or conversation. With null `readers`, the memory has this one's readers. */
  scopeId: string | null;
};

/** What search needs of the memories, which are in this service and so need no subjects. */
export type MemorySource = {
  /** Those of them that can be found now, whoever may see them. */
  read(teamId: string, ids: string[]): Promise<MemoryText[]>;
  /** The ids of all the team's, for a rebuild. */
  list(teamId: string): Promise<string[]>;
  /** Those of the ids that the actor's whole audience may see now. */
  check(actor: Actor, ids: string[]): Promise<string[]>;
};
