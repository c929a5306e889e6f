import { useState } from 'react';
import { mutate, query } from '../../api/client.ts';
import {
  CreateTestSetDocument,
  SaveTestCaseDocument,
  TestSetsDocument,
} from '../../generated/graphql.ts';
import { useLoad } from '../../live/use-load.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { SelectField, TextField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { Loaded } from '../../ui/states.tsx';
import { common } from '../../ui/strings.ts';
import { showToast } from '../../ui/toasts.tsx';
import { t } from './strings.ts';

const loadSets = async () => (await query(TestSetsDocument, {})).testSets;

export function useTestSets() {
  return useLoad('test-sets', loadSets);
}

export function AddToSetDialog({ runId, onClose }: { runId: string; onClose: () => void }) {
  const result = useTestSets();
  const [choice, setChoice] = useState<string>();
  const chosen = result.data?.find(({ id }) => choice === undefined || id === choice);
  const add = async (values: FormValues) => {
    const name = chosen?.name ?? values.text('name');
    const setId = chosen?.id ?? (await mutate(CreateTestSetDocument, { name })).createTestSet.id;
    await mutate(SaveTestCaseDocument, { input: { setId, runId } });
    showToast(t('added', { name }));
  };
  return (
    <FormDialog
      title={t('addTitle')}
      description={t('addHint')}
      submitLabel={t('add')}
      onSubmit={add}
      onClose={onClose}
    >
      <Loaded result={result}>
        {(sets) => (
          <>
            {sets.length > 0 && (
              <SelectField
                label={t('testSet')}
                options={[
                  ...sets.map(({ id, name }) => ({ value: id, label: name })),
                  { value: '', label: t('newSet') },
                ]}
                value={chosen?.id ?? ''}
                onChange={setChoice}
              />
            )}
            {!chosen && (
              <TextField
                name="name"
                label={common('name')}
                placeholder={t('newSet')}
                required
                autoFocus
              />
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
