import { Link } from '@tanstack/react-router';
import { Pencil, X } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../../api/client.ts';
import { ApiError } from '../../api/errors.ts';
import {
  DeleteTestCaseDocument,
  type ExpectationsInput,
  type ExpectedChangeInput,
  SaveTestCaseDocument,
  type TestCaseFragment,
} from '../../generated/graphql.ts';
import { formatUsd } from '../../i18n/format.ts';
import { refresh } from '../../live/use-load.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { NumberField, optionsOf, SelectField, TextAreaField, TextField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { ActionsMenu, MenuItem } from '../../ui/menu.tsx';
import { common } from '../../ui/strings.ts';
import { attempt, showUndo } from '../../ui/toasts.tsx';
import { t } from './strings.ts';

const CHANGE_CHOICES = ['theseChanges', 'anyChanges'] as const;

function parseChanges(lines: string): ExpectedChangeInput[] {
  return lines.split('\n').flatMap((line, index) => {
    if (!line.trim()) return [];
    const [, tool = '', fields] = /^\s*([^\s{]*)(.*)$/s.exec(line) ?? [];
    try {
      const input: unknown = JSON.parse(fields?.trim() || '{}');
      return { tool, input };
    } catch {
      throw new ApiError('INVALID', t('badLine', { number: index + 1 }));
    }
  });
}

async function save({ setId, runId }: TestCaseFragment, expectations: ExpectationsInput) {
  await mutate(SaveTestCaseDocument, { input: { setId, runId, expectations } });
  refresh('test-set');
}

function ExpectationsDialog({
  testCase,
  onClose,
}: {
  testCase: TestCaseFragment;
  onClose: () => void;
}) {
  const { tools, changes, maxCostUsd } = testCase.expectations;
  const [choice, setChoice] = useState<(typeof CHANGE_CHOICES)[number]>(
    changes ? 'theseChanges' : 'anyChanges',
  );
  const submit = async (values: FormValues) =>
    save(testCase, {
      tools: values.text('tools').match(/[^\s,，、]+/g) ?? [],
      changes: choice === 'anyChanges' ? null : parseChanges(values.text('changes')),
      maxCostUsd: values.number('maxCostUsd'),
    });
  return (
    <FormDialog
      title={t('editExpectations')}
      description={testCase.prompt}
      submitLabel={common('save')}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        name="tools"
        label={t('mustCall')}
        hint={t('mustCallHint')}
        defaultValue={tools.join(', ')}
      />
      <SelectField
        label={t('changes')}
        options={optionsOf(CHANGE_CHOICES, (each) => t(each))}
        value={choice}
        onChange={setChoice}
      />
      {choice === 'theseChanges' && (
        <TextAreaField
          name="changes"
          label={t('changeLines')}
          hint={t('changeLinesHint')}
          spellCheck={false}
          defaultValue={changes
            ?.map(({ tool, input }) => `${tool} ${JSON.stringify(input)}`)
            .join('\n')}
        />
      )}
      <NumberField name="maxCostUsd" label={t('maxCost')} step="any" defaultValue={maxCostUsd} />
    </FormDialog>
  );
}

export function TestCaseRow({ testCase }: { testCase: TestCaseFragment }) {
  const { id, runId, prompt, expectations } = testCase;
  const { tools, changes, maxCostUsd } = expectations;
  const [isEditing, setEditing] = useState(false);
  const remove = async () => {
    await mutate(DeleteTestCaseDocument, { id });
    refresh('test-set');
    showUndo(t('removed'), () => save(testCase, expectations));
  };
  const expected = [
    tools.join(', '),
    changes ? t('changeCount', { count: changes.length }) : t('anyChanges'),
    maxCostUsd !== null && t('atMost', { usd: formatUsd(maxCostUsd) }),
  ];
  return (
    <div className="flex items-center pr-2 hover:bg-hover">
      <Link to="/loopscope/$runId" params={{ runId }} className="min-w-0 flex-1 px-3 py-2">
        <span className="block truncate font-medium">{prompt}</span>
        <span className="block truncate text-xs text-muted">
          {expected.filter(Boolean).join(' · ')}
        </span>
      </Link>
      <ActionsMenu name={prompt}>
        <MenuItem icon={Pencil} onClick={() => setEditing(true)}>
          {t('editExpectations')}
        </MenuItem>
        <MenuItem icon={X} onClick={() => attempt(remove())}>
          {common('remove')}
        </MenuItem>
      </ActionsMenu>
      {isEditing && <ExpectationsDialog testCase={testCase} onClose={() => setEditing(false)} />}
    </div>
  );
}
