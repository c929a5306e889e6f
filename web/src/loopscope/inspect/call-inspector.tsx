import { useCallback } from 'react';
import { query } from '../../api/client.ts';
import {
  type CallOutlineFragment,
  InspectCallsDocument,
  type InspectedCallFragment,
} from '../../generated/graphql.ts';
import { formatJson } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { ChangeLine } from '../../runs/receipt.tsx';
import { t as runText } from '../../runs/strings.ts';
import { Verbatim } from '../../ui/disclosure.tsx';
import { Badge } from '../../ui/marks.tsx';
import { Loaded } from '../../ui/states.tsx';
import { PaneSection } from './pane-section.tsx';
import { t } from './strings.ts';

/** What a replay did with a call. */
export function ReplayBadges({ source, proposed }: CallOutlineFragment) {
  return (
    <>
      {proposed && <Badge tone="agent">{t('proposed')}</Badge>}
      {source && <Badge tone={source === 'STAND_IN' ? 'warning' : 'neutral'}>{t(source)}</Badge>}
    </>
  );
}

function CallDetails({ call }: { call: InspectedCallFragment }) {
  const { input, output, outcome, approval, changes } = call;
  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {outcome && (
          <Badge tone={outcome === 'OK' ? 'success' : 'danger'}>{runText(outcome)}</Badge>
        )}
        <ReplayBadges {...call} />
      </div>
      <Verbatim label={runText('input')} text={formatJson(input)} />
      {output !== null && <Verbatim label={runText('output')} text={formatJson(output)} />}
      {approval && (
        <PaneSection title={t('approval')}>
          <p className="wrap-anywhere">
            <Badge tone={approval.status === 'APPROVED' ? 'success' : 'warning'}>
              {runText(approval.status)}
            </Badge>{' '}
            {approval.description}
          </p>
          {approval.reason && <p className="text-muted wrap-anywhere">{approval.reason}</p>}
        </PaneSection>
      )}
      <PaneSection title={t('changes')}>
        {changes.length === 0 && <p className="text-muted">{t('noChanges')}</p>}
        <ul>
          {changes.map((change) => (
            <ChangeLine key={change.id} change={change} />
          ))}
        </ul>
      </PaneSection>
    </>
  );
}

export function CallInspector({ id, number, call }: { id: string; number: number; call: number }) {
  const load = useCallback(
    async () =>
      (await query(InspectCallsDocument, { id, number })).runRecord.round?.calls[call] ?? null,
    [id, number, call],
  );
  return (
    <Loaded result={useLoad(`call:${id}:${number}.${call}`, load)}>
      {(loaded) => loaded && <CallDetails call={loaded} />}
    </Loaded>
  );
}
