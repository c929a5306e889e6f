import type { ModelScope } from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { optionsOf } from '../ui/fields.tsx';
import { t } from './strings.ts';

export const narrowestFirst: ModelScope[] = ['PERSON', 'TEAM', 'DEPLOYMENT'];

/** The scopes that the person may set models and routes in, and the one to offer first. */
export function useScopes() {
  const { isAdmin, isOperator } = useViewer();
  const allowed = { PERSON: true, TEAM: isAdmin, DEPLOYMENT: isOperator };
  const usual: ModelScope = isAdmin ? 'TEAM' : 'PERSON';
  return {
    usual,
    options: optionsOf(
      narrowestFirst.filter((scope) => allowed[scope]),
      t,
    ),
  };
}
