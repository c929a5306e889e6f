import { Link, useParams, useSearch } from '@tanstack/react-router';
import { FlaskConical } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import { PageBody, PageHeader, Rows, Section } from '../../frame/page.tsx';
import { TestSetDocument, type TestSetQuery } from '../../generated/graphql.ts';
import { useLoad } from '../../live/use-load.ts';
import { useViewer } from '../../session/viewer.ts';
import { buttonClass } from '../../ui/button.tsx';
import { EmptyState, Loaded } from '../../ui/states.tsx';
import { RehearsalRow } from './rehearsal-row.tsx';
import { t } from './strings.ts';
import { TestCaseRow } from './test-case-row.tsx';
import { RehearseButton, TestSetMenu } from './test-set-actions.tsx';
import { useRefreshWhile } from './use-refresh-while.ts';

const ROUTE = '/app/loopscope/tests/$setId';

function Contents({ cases, rehearsals }: TestSetQuery['testSet']) {
  const openId = useSearch({ from: ROUTE }).rehearsal ?? rehearsals[0]?.id;
  useRefreshWhile(
    'test-set',
    rehearsals.some(({ finished, total }) => finished < total),
  );
  if (cases.length === 0) {
    return (
      <EmptyState icon={FlaskConical} title={t('noCases')} description={t('noCasesHint')}>
        <Link to="/loopscope" className={buttonClass()}>
          {t('browseRuns')}
        </Link>
      </EmptyState>
    );
  }
  return (
    <PageBody>
      <Section title={t('rehearsals')}>
        <Rows empty={t('noRehearsals')}>
          {rehearsals.map((rehearsal) => (
            <RehearsalRow
              key={rehearsal.id}
              rehearsal={rehearsal}
              isOpen={rehearsal.id === openId}
            />
          ))}
        </Rows>
      </Section>
      <Section title={t('cases')}>
        <Rows>
          {cases.map((testCase) => (
            <TestCaseRow key={testCase.id} testCase={testCase} />
          ))}
        </Rows>
      </Section>
    </PageBody>
  );
}

export function TestSetPage() {
  const { setId: id } = useParams({ from: ROUTE });
  const load = useCallback(async () => (await query(TestSetDocument, { id })).testSet, [id]);
  const result = useLoad(`test-set/${id}`, load);
  const { canEdit } = useViewer();
  const set = result.data;
  const runId = set?.cases[0]?.runId;
  return (
    <>
      <PageHeader title={set?.name ?? t('testSet')} parent="loopscope">
        {canEdit && runId && <RehearseButton setId={id} runId={runId} />}
        {set && <TestSetMenu set={set} />}
      </PageHeader>
      <Loaded result={result}>{(loaded) => <Contents {...loaded} />}</Loaded>
    </>
  );
}
