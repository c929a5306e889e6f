import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import { RoundDocument, type RoundQuery } from '../../generated/graphql.ts';
import { formatCount, formatJson, formatUsd } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { t as runText } from '../../runs/strings.ts';
import { Disclosure, Verbatim } from '../../ui/disclosure.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Facts } from '../run-facts.tsx';
import { t } from '../strings.ts';

type Round = NonNullable<RoundQuery['run']['round']>;

const factsClass = 'grid grid-cols-3 gap-3';

function ModelRequest({ round }: { round: Round }) {
  const { inputTokens, cachedTokens, outputTokens, costUsd } = round.usage;
  return (
    <>
      <Facts
        className={factsClass}
        facts={[
          [t('inputTokens'), formatCount(inputTokens)],
          [t('cachedTokens'), formatCount(cachedTokens)],
          [t('outputTokens'), formatCount(outputTokens)],
          [t('cost'), costUsd === null ? null : formatUsd(costUsd)],
          [
            t('prefix'),
            round.prefixCause ? t('newPrefix', { cause: round.prefixCause }) : t('extends'),
          ],
        ]}
      />
      {round.input.map(({ role, text }, index) => (
        <Verbatim key={index} label={t('inputFrom', { role })} text={formatJson(text)} />
      ))}
      {round.reasoning && <Verbatim label={runText('reasoning')} text={round.reasoning} />}
      {round.text && <Verbatim label={runText('output')} text={round.text} />}
      {round.calls.map(({ tool, input }, index) => (
        <Verbatim key={index} label={t('callTo', { tool })} text={formatJson(input)} />
      ))}
      <Disclosure summary={t('system')}>
        <Verbatim text={round.system} />
      </Disclosure>
      <Disclosure summary={t('tools', { count: round.tools.length })}>
        <Verbatim text={round.tools.join('\n')} />
      </Disclosure>
    </>
  );
}

function ToolCall({ input, output, outcome }: Round['calls'][number]) {
  return (
    <>
      {outcome && <Facts className={factsClass} facts={[[t('outcome'), runText(outcome)]]} />}
      <Verbatim label={runText('input')} text={formatJson(input)} />
      {output !== null && <Verbatim label={runText('output')} text={formatJson(output)} />}
    </>
  );
}

/** Spans carry no bodies, so these come from the step log when a step is opened. */
export function StepInspector({
  runId: id,
  round: number,
  call,
}: {
  runId: string;
  round: number;
  call: number | null;
}) {
  const load = useCallback(
    async () => (await query(RoundDocument, { id, number })).run.round,
    [id, number],
  );
  return (
    <Loaded result={useLoad(`round:${id}:${number}`, load)}>
      {(round) => {
        if (!round) return <p className="text-muted">{t('noReply')}</p>;
        const toolCall = call === null ? undefined : round.calls[call];
        return toolCall ? <ToolCall {...toolCall} /> : <ModelRequest round={round} />;
      }}
    </Loaded>
  );
}
