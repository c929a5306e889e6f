import { Download, FileQuestionMark } from 'lucide-react';
import type { TextProblem } from '../../generated/graphql.ts';
import { buttonClass } from '../../ui/button.tsx';
import { EmptyState } from '../../ui/states.tsx';
import { t } from '../strings.ts';

export function NoPreview({ id, why }: { id: string; why: TextProblem | 'cannotShow' }) {
  return (
    <EmptyState icon={FileQuestionMark} title={t('noPreview')} description={t(why)}>
      <a href={`/files/${id}`} download className={buttonClass()}>
        <Download />
        {t('download')}
      </a>
    </EmptyState>
  );
}
