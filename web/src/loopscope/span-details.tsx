import { Link } from '@tanstack/react-router';
import type { SpanFragment, TraceQuery } from '../generated/graphql.ts';
import { formatDuration, formatJson } from '../i18n/format.ts';
import { buttonClass } from '../ui/button.tsx';
import { Disclosure, Verbatim } from '../ui/disclosure.tsx';
import { StepInspector } from './inspect/step-inspector.tsx';
import { Facts } from './run-facts.tsx';
import { t } from './strings.ts';

/** An outside agent's prompts and replies are among these, so each gets room of its own. */
function Attributes({ attributes }: { attributes: object }) {
  return Object.entries(attributes).map(([key, value]: [string, unknown]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text.length > 60 ? (
      <Verbatim key={key} label={key} text={formatJson(text)} />
    ) : (
      <Facts key={key} className="wrap-anywhere" facts={[[key, text]]} />
    );
  });
}

export function SpanDetails({
  trace,
  span,
}: {
  trace: TraceQuery['trace']['trace'];
  span: SpanFragment;
}) {
  const { runId, round, call, attributes } = span;
  const { run } = trace;
  const listed = typeof attributes === 'object' &&
    attributes &&
    Object.keys(attributes).length > 0 && <Attributes attributes={attributes} />;
  return (
    <div className="flex flex-col gap-3 overflow-y-auto p-4">
      <Facts
        className="grid grid-cols-3 gap-3"
        facts={[
          [t('service'), span.service],
          [t(span.open ? 'openFor' : 'duration'), formatDuration(span.durationMs)],
          [t('startsAt'), formatDuration(span.offsetMs)],
        ]}
      />
      {runId && runId !== trace.id && (
        <Link to="/loopscope/$runId" params={{ runId }} className={`${buttonClass()} self-start`}>
          {t('openStartedRun')}
        </Link>
      )}
      {runId && round !== null && <StepInspector runId={runId} round={round} call={call} />}
      {run && span.kind === 'AGENT' && runId === run.id && (
        <>
          <Verbatim label={t('request')} text={run.prompt} />
          {run.answer && <Verbatim label={t('answer')} text={run.answer} />}
        </>
      )}
      {trace.outside
        ? listed
        : listed && <Disclosure summary={t('attributes')}>{listed}</Disclosure>}
    </div>
  );
}
