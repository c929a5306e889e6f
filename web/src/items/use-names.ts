import { useQuery } from '@apollo/client/react';
import { NamesDocument } from '../generated/graphql.ts';

/** The names of the team's people and agents, by id. */
export function useNames(): Map<string, string> | undefined {
  const { data } = useQuery(NamesDocument, { fetchPolicy: 'cache-first' });
  if (!data) return undefined;
  const all = [...data.agents, ...data.members.nodes.map(({ user }) => user)];
  return new Map(all.map(({ id, name }) => [id, name]));
}
