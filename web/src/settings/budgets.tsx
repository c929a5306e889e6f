import { useQuery } from '@apollo/client/react';
import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  AgentsDocument,
  BudgetsDocument,
  DeleteBudgetDocument,
  SetBudgetDocument,
  type BudgetFragment,
  type BudgetPeriod,
  type BudgetScope,
  type SetBudgetInput,
} from '../generated/graphql.ts';
import { formatCount, formatUsd } from '../i18n/format.ts';
import { useMembers, useViewer } from '../session/viewer.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, NumberField, optionsOf, SelectField, type Option } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt, showUndo } from '../ui/toasts.tsx';
import { t } from './strings.ts';

type Subject = Option & { scope: BudgetScope };

function useSubjects(): Subject[] {
  const { team } = useViewer();
  const members = useMembers().data ?? [];
  const agents = useQuery(AgentsDocument).data?.agents ?? [];
  return [
    { scope: 'TEAM', value: team.id, label: t('wholeTeam') },
    ...members.map(({ user }): Subject => ({ scope: 'PERSON', value: user.id, label: user.name })),
    ...agents.map(({ id, handle }): Subject => ({
      scope: 'AGENT',
      value: id,
      label: `@${handle}`,
    })),
  ];
}

function setBudget(input: SetBudgetInput) {
  return mutate(SetBudgetDocument, { input }, [BudgetsDocument]);
}

async function removeBudget({
  id,
  scope,
  subjectId,
  period,
  maxTokens,
  maxCostUsd,
}: BudgetFragment) {
  await mutate(DeleteBudgetDocument, { id }, [BudgetsDocument]);
  showUndo(t('budgetRemoved'), () =>
    setBudget({ scope, subjectId, period, maxTokens, maxCostUsd }),
  );
}

function BudgetDialog({ subjects, onClose }: { subjects: Subject[]; onClose: () => void }) {
  const [period, setPeriod] = useState<BudgetPeriod>('MONTH');
  const save = ({ text, number }: FormValues) => {
    const subjectId = text('subjectId');
    const scope = subjects.find(({ value }) => value === subjectId)?.scope ?? 'TEAM';
    return setBudget({
      scope,
      subjectId,
      period,
      maxTokens: number('maxTokens'),
      maxCostUsd: number('maxCostUsd'),
    });
  };
  return (
    <FormDialog
      title={t('setBudget')}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      <FieldGrid>
        <SelectField label={t('appliesTo')} name="subjectId" options={subjects} />
        <SelectField
          label={t('period')}
          options={optionsOf<BudgetPeriod>(['DAY', 'MONTH'], t)}
          value={period}
          onChange={setPeriod}
        />
        <NumberField label={t('maxTokens')} name="maxTokens" placeholder={t('noLimit')} />
        <NumberField
          label={t('maxCostUsd')}
          name="maxCostUsd"
          step="any"
          placeholder={t('noLimit')}
        />
      </FieldGrid>
    </FormDialog>
  );
}

function Gauge({
  used,
  max,
  format,
}: {
  used: number;
  max: number | null;
  format: (amount: number) => string;
}) {
  if (max === null) return null;
  return (
    <div>
      <p className="mb-1 text-xs text-muted tabular-nums">
        {format(used)} / {format(max)}
      </p>
      <div className="h-1 overflow-hidden rounded-sm bg-selected">
        <div
          className={`h-full ${used >= max ? 'bg-danger' : 'bg-soft'}`}
          style={{ width: `${used >= max ? 100 : (100 * used) / max}%` }}
        />
      </div>
    </div>
  );
}

export function Budgets() {
  const { isAdmin } = useViewer();
  const subjects = useSubjects();
  const [isAdding, setAdding] = useState(false);
  const row = (budget: BudgetFragment) => (
    <div key={budget.id} className="row gap-4 py-2.5 pl-4">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">
          {subjects.find(({ value }) => value === budget.subjectId)?.label ?? t('formerSubject')}
        </p>
        <p className="text-xs text-muted">{t(budget.period)}</p>
      </div>
      <div className="flex w-1/2 flex-col gap-2">
        <Gauge
          used={budget.usedTokens}
          max={budget.maxTokens}
          format={(amount) => common('tokens', { amount: formatCount(amount) })}
        />
        <Gauge used={budget.usedCostUsd} max={budget.maxCostUsd} format={formatUsd} />
      </div>
      {isAdmin && (
        <IconButton
          icon={Trash2}
          label={common('remove')}
          onClick={() => attempt(removeBudget(budget))}
        />
      )}
    </div>
  );
  return (
    <Section
      title={t('budgets')}
      description={t('budgetsHint')}
      action={
        isAdmin && (
          <Button onClick={() => setAdding(true)}>
            <Plus />
            {t('setBudget')}
          </Button>
        )
      }
    >
      <Loaded result={useQuery(BudgetsDocument)}>
        {({ budgets }) => <Rows empty={t('noBudgets')}>{budgets.map(row)}</Rows>}
      </Loaded>
      {isAdding && <BudgetDialog subjects={subjects} onClose={() => setAdding(false)} />}
    </Section>
  );
}
