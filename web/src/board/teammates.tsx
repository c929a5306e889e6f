import { useQuery } from '@apollo/client/react';
import { createContext, use, useMemo, type ReactNode } from 'react';
import { AgentsDocument, type ProjectFragment } from '../generated/graphql.ts';
import { useMembers } from '../session/viewer.ts';
import type { Option } from '../ui/fields.tsx';
import { AgentAvatar, Avatar } from '../ui/marks.tsx';
import { t } from './strings.ts';

export interface Teammate {
  id: string;
  name: string;
  /** What follows the @ of a mention. */
  handle: string;
  isAgent: boolean;
}

const TeammatesContext = createContext<Teammate[]>([]);

/** Reads the team's people and agents once, for all the cards inside it. */
export function TeammatesProvider({ children }: { children: ReactNode }) {
  const members = useMembers().data;
  const agents = useQuery(AgentsDocument).data?.agents;
  const teammates = useMemo(
    () => [
      ...(members ?? []).map(({ user: { id, name } }) => ({
        id,
        name,
        handle: name,
        isAgent: false,
      })),
      ...(agents ?? []).map(({ id, name, handle }) => ({ id, name, handle, isAgent: true })),
    ],
    [members, agents],
  );
  return <TeammatesContext value={teammates}>{children}</TeammatesContext>;
}

export function useTeammates(): Teammate[] {
  return use(TeammatesContext);
}

/** Those who can be assigned or mentioned in a project. */
export function useTeammatesOf(project: ProjectFragment | undefined): Teammate[] {
  const isOpen = project?.visibility !== 'PRIVATE';
  return useTeammates().filter(
    ({ id, isAgent }) => isAgent || isOpen || project.members.some((member) => member.id === id),
  );
}

export function teammateOptions(teammates: Teammate[]): Option[] {
  return teammates.map(({ id, name, isAgent }) => ({
    value: id,
    label: isAgent ? t('agentNamed', { name }) : name,
  }));
}

export function TeammateAvatar({ id }: { id: string }) {
  const teammate = useTeammates().find((each) => each.id === id);
  const name = teammate?.name ?? t('formerTeammate');
  return (
    <span role="img" aria-label={name} title={name} className="flex">
      {teammate?.isAgent ? <AgentAvatar /> : <Avatar name={teammate?.name ?? ''} />}
    </span>
  );
}
