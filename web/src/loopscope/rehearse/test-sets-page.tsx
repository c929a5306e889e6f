import { Link, useNavigate } from '@tanstack/react-router';
import { FlaskConical, Plus } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../../api/client.ts';
import { CreateTestSetDocument } from '../../generated/graphql.ts';
import { formatRecent } from '../../i18n/format.ts';
import { useViewer } from '../../session/viewer.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { useKeys } from '../../ui/keys.ts';
import { useRowKeys } from '../../ui/row-keys.ts';
import { EmptyState, Loaded } from '../../ui/states.tsx';
import { common } from '../../ui/strings.ts';
import { LoopscopePage } from '../loopscope-page.tsx';
import { useTestSets } from './add-to-set-dialog.tsx';
import { t } from './strings.ts';

function NewSetDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const create = async (values: FormValues) => {
    const { createTestSet } = await mutate(CreateTestSetDocument, { name: values.text('name') });
    await navigate({ to: '/loopscope/tests/$setId', params: { setId: createTestSet.id } });
  };
  return (
    <FormDialog title={t('newSet')} submitLabel={t('create')} onSubmit={create} onClose={onClose}>
      <TextField name="name" label={common('name')} required />
    </FormDialog>
  );
}

export function TestSetsPage() {
  const { canEdit } = useViewer();
  const [isCreating, setCreating] = useState(false);
  useKeys({ c: canEdit && (() => setCreating(true)) });
  useRowKeys();
  const createButton = canEdit && (
    <Button variant="primary" onClick={() => setCreating(true)}>
      <Plus />
      {t('newSet')}
    </Button>
  );
  return (
    <LoopscopePage actions={createButton}>
      <Loaded result={useTestSets()}>
        {(sets) =>
          sets.length === 0 ? (
            <EmptyState icon={FlaskConical} title={t('noSets')} description={t('noSetsHint')}>
              {createButton}
            </EmptyState>
          ) : (
            <ul className="overflow-y-auto">
              {sets.map(({ id, name, caseCount, createdAt }) => (
                <li key={id} className="border-b">
                  <Link
                    to="/loopscope/tests/$setId"
                    params={{ setId: id }}
                    data-row
                    className="row px-4 -outline-offset-2 hover:bg-hover"
                  >
                    <FlaskConical className="text-muted" />
                    <span className="truncate font-medium">{name}</span>
                    <span className="shrink-0 text-muted">
                      {t('caseCount', { count: caseCount })}
                    </span>
                    <span className="ml-auto shrink-0 text-xs text-muted">
                      {formatRecent(createdAt)}
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {isCreating && <NewSetDialog onClose={() => setCreating(false)} />}
    </LoopscopePage>
  );
}
