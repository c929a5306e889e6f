import { Download } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import {
  type InspectedRoundFragment,
  type RequestPartKind,
  RoundBodyDocument,
} from '../../generated/graphql.ts';
import { formatCount, formatJson } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { Button } from '../../ui/button.tsx';
import { Disclosure, Verbatim } from '../../ui/disclosure.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { Loaded } from '../../ui/states.tsx';
import { common } from '../../ui/strings.ts';
import { PaneSection } from './pane-section.tsx';
import { t } from './strings.ts';

type Part = InspectedRoundFragment['parts'][number];

const colours: Record<RequestPartKind, string> = {
  TOOLS: 'bg-mark-5',
  SYSTEM: 'bg-mark-2',
  SNAPSHOT: 'bg-mark-6',
  HISTORY: 'bg-muted',
  BATCH: 'bg-mark-4',
};

function Counted({ name, tokens }: { name: string; tokens: number }) {
  return (
    <>
      <span className="truncate text-ink">{name}</span>
      <span className="shrink-0 text-xs tabular-nums">
        {common('tokens', { amount: formatCount(tokens) })}
      </span>
    </>
  );
}

function Entries({ kind, entries }: Part) {
  const isLong = kind === 'TOOLS' || kind === 'HISTORY';
  return (
    <div className={`flex flex-col pl-4 ${isLong ? '' : 'gap-2'}`}>
      {entries.map(({ label, text, tokens }, index) =>
        isLong ? (
          <Disclosure
            key={index}
            summary={
              <Counted
                name={kind === 'TOOLS' ? label : `${label}: ${text.slice(0, 80)}`}
                tokens={tokens}
              />
            }
          >
            <Verbatim text={formatJson(text)} />
          </Disclosure>
        ) : (
          <Verbatim
            key={index}
            label={kind === 'SYSTEM' ? undefined : label}
            text={formatJson(text)}
          />
        ),
      )}
    </div>
  );
}

function PartLine({ part }: { part: Part }) {
  const summary = (
    <>
      <span className={`size-2 shrink-0 rounded-full ${colours[part.kind]}`} />
      <Counted name={t(part.kind)} tokens={part.tokens} />
    </>
  );
  if (part.entries.length > 0 && part.kind !== 'BATCH') {
    return (
      <Disclosure summary={summary}>
        <Entries {...part} />
      </Disclosure>
    );
  }
  return (
    <div>
      <div className="flex h-6 items-center gap-2 text-muted">{summary}</div>
      <Entries {...part} />
    </div>
  );
}

function ExactBody({ id, number }: { id: string; number: number }) {
  const load = useCallback(
    async () =>
      (await query(RoundBodyDocument, { id, number })).runRecord.round?.requestBody ?? null,
    [id, number],
  );
  return (
    <Loaded result={useLoad(`body:${id}:${number}`, load)}>
      {(body) =>
        body === null ? (
          <p className="text-muted">{t('noBody')}</p>
        ) : (
          <>
            <Verbatim text={formatJson(body)} />
            <Button className="self-start" onClick={() => saveFile(`round-${number}.json`, body)}>
              <Download className="size-3.5" />
              {t('download')}
            </Button>
          </>
        )
      }
    </Loaded>
  );
}

export function RequestParts({
  id,
  round: { number, parts },
}: {
  id: string;
  round: InspectedRoundFragment;
}) {
  return (
    <PaneSection title={t('request')}>
      <div
        aria-hidden
        title={t('sharesHint')}
        className="flex h-2 gap-px overflow-hidden rounded-sm"
      >
        {parts
          .filter(({ tokens }) => tokens > 0)
          .map(({ kind, tokens }) => (
            <span
              key={kind}
              className={`min-w-0.5 ${colours[kind]}`}
              style={{ flexGrow: tokens }}
            />
          ))}
      </div>
      <div>
        {parts.map((part) => (
          <PartLine key={part.kind} part={part} />
        ))}
      </div>
      <Disclosure summary={t('exactBody')}>
        <ExactBody id={id} number={number} />
      </Disclosure>
    </PaneSection>
  );
}
