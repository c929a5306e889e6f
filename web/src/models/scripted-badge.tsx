import { useQuery } from '@apollo/client/react';
import { ModelsDocument } from '../generated/graphql.ts';
import { Badge } from '../ui/marks.tsx';
import { t } from './strings.ts';
import { isScripted } from './use-models.ts';

/** Goes wherever a model's answers are shown. It draws nothing for a real model. */
export function ScriptedBadge({ model: name }: { model?: string | null }) {
  const { data } = useQuery(ModelsDocument, { fetchPolicy: 'cache-first' });
  if (!data?.models.some((model) => model.model === name && isScripted(model))) return null;
  return (
    <span title={t('scriptedHint')} className="flex">
      <Badge tone="warning">{t('scripted')}</Badge>
    </span>
  );
}
