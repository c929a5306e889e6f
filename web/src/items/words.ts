import type { UndoneChangeFragment } from '../generated/graphql.ts';
import { t } from './strings.ts';

type Named = { name: string } | null;

export function actionName({
  action,
  entityType,
}: Pick<UndoneChangeFragment, 'action' | 'entityType'>) {
  if (entityType !== 'LINK') return t(action);
  return t(action === 'DELETED' ? 'unlinked' : 'linked');
}

export function doerName({ user, agent }: { user: Named; agent: Named }): string {
  const person = user?.name ?? '';
  return agent ? t('agentFor', { agent: agent.name, person }) : person;
}
