import type { Actor, EntityType } from '#libs/contracts';
import type { ChangeLog, FieldChanges, RawSql } from '#libs/storage';
import type { Prisma } from '../generated/client.ts';

/** A write under way. */
export type Work<Tx extends RawSql = RawSql> = { tx: Tx; log: ChangeLog; actor: Actor };

/** Anything in the workspace that has versions and a trash, as JSON values. */
export type Item = { id: string; version: number; deletedAt: string | null };

/** Combines two edits of `base`, or gives null if they clash. */
export type Merge = (base: string, one: string, other: string) => string | null;

/** All that generic code knows of one kind of item. Its SQL calls the item's row `i`. */
export type Kind<T extends Item, Field extends string = keyof T & string> = {
  entityType: EntityType;
  /** In the schema `workspace`, with the columns `id` and `deleted_at`. */
  table: string;
  /** SQL for its title, such as `i.name`. */
  label: string;
  /** The columns that name what it is inside. The first that is not null is its container. */
  within: string[];
  /** The fields that the change log follows, besides `deletedAt`. */
  logged: Field[];
  /** Those of them that only say where it stands. Undo puts them back together or not at all. */
  placing: string[];
  /** Those of them that a move rewrites. Undo takes a move back with these or not at all. */
  followsPlace?: Field[];
  /** Those of them that decide who sees it. A change to one makes open pages read again. */
  sharing?: Field[];
  /**
   * For an item that is cut out of another: that one's id, and the fields of it that a cut rewrites.
   * Undo takes both halves back or neither.
   */
  split?: { originOf(item: T): string | null; fields: Field[] };
  /** It is a piece of its container, as a comment is: pickers and links show the container. */
  part?: true;
  /** The tool that agents must use to delete it, because that tool asks for approval. */
  deletedWith?: string;
  /** For long texts, so that undo can keep a later edit to another part of the same field. */
  merge?: Partial<Record<Field, Merge>>;
  labelOf(item: T): string;
  /** Its project, if it has one. */
  scopeOf(item: T): string | null;
  /** A condition on `i`: it is of the actor's team, and the whole audience may see it. Ignore the trash. */
  visible(actor: Actor): Prisma.Sql;
  /** Its `visible` and `history` know a chat group's audience. Any other kind is hidden from one. */
  inGroups?: true;
  /** A condition on someone else's change record `h`: the audience has seen the item ever since. */
  history?(actor: Actor): Prisma.Sql;
  /** A further condition for changing it. Without one, any member who sees it may. */
  editable?(actor: Actor): Prisma.Sql;
  /** Whether a patch touches only the actor's own part, such as a reply, which needs no `editable`. */
  isOwnPart?(actor: Actor, item: T, patch: Partial<T>): boolean;
  /** Whole items, in the trash or not. Access is already checked. */
  load(db: RawSql, ids: string[]): Promise<T[]>;
  /** Inserts or replaces the rows, in one statement. */
  put(work: Work, items: T[]): Promise<unknown>;
  /**
   * Runs before undo, delete or restore stores `next`. It gives any further fields to set, such as
   * a repair or the time, or refuses with an `AppError`, which undo lists as a conflict.
   */
  settle?(work: Work, next: T, previous: T): Partial<T> | Promise<Partial<T>>;
  /** The ids of the items that its content names. They become backlinks. */
  refersTo?(item: T): string[];
  /** Those of the items that have reached someone else, so that undo cannot unsay them. */
  seen?(db: RawSql, ids: string[]): Promise<string[]>;
  /** Whether the actor may have seen it until this change to `sharing`. Assumed if absent. */
  sawBefore?(fields: FieldChanges, actor: Actor): boolean;
  /** Runs before a purge looks inside the items, to move out what must outlive them. */
  vacate?(db: RawSql, ids: string[]): Promise<unknown>;
  /** Runs before the rows are deleted for ever. What it gives runs after the commit. */
  purging?(db: RawSql, ids: string[]): Promise<() => Promise<unknown>>;
};

export type AnyKind = Kind<Item, string>;
