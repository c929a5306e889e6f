import type { SpanFragment, TraceQuery } from '../generated/graphql.ts';
import { formatDuration } from '../i18n/format.ts';
import { Disclosure, Verbatim } from '../ui/disclosure.tsx';
import { StepInspector } from './inspect/step-inspector.tsx';
import { Facts } from './run-facts.tsx';
import { spanKind } from './span-tree.ts';
import { t } from './strings.ts';

export function SpanDetails({ run, span }: { run: TraceQuery['run']; span: SpanFragment }) {
  return (
    <div className="flex flex-col gap-3 overflow-y-auto p-4">
      <Facts
        className="grid grid-cols-3 gap-3"
        facts={[
          [t('service'), span.service],
          [t('duration'), formatDuration(span.durationMs)],
          [t('startsAt'), formatDuration(span.offsetMs)],
        ]}
      />
      {span.round !== null && <StepInspector runId={run.id} round={span.round} call={span.call} />}
      {spanKind(span) === 'agent' && (
        <>
          <Verbatim label={t('request')} text={run.prompt} />
          {run.answer && <Verbatim label={t('answer')} text={run.answer} />}
        </>
      )}
      <Disclosure summary={t('attributes')}>
        <Verbatim text={JSON.stringify(span.attributes, null, 2)} />
      </Disclosure>
    </div>
  );
}
