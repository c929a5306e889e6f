import { Link, useNavigate } from '@tanstack/react-router';
import { Columns2, Download, FlaskConical } from 'lucide-react';
import { useCallback, useState } from 'react';
import { query } from '../../api/client.ts';
import {
  ComparableRunsDocument,
  RunReplaysDocument,
  type RunRowFragment,
} from '../../generated/graphql.ts';
import { formatRecent } from '../../i18n/format.ts';
import { useLoad } from '../../live/use-load.ts';
import { isActive } from '../../runs/run-progress.ts';
import { useViewer } from '../../session/viewer.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { type Option, SelectField } from '../../ui/fields.tsx';
import { ActionsMenu, MenuItem } from '../../ui/menu.tsx';
import { attempt, showToast } from '../../ui/toasts.tsx';
import { AddToSetDialog } from './add-to-set-dialog.tsx';
import { exportRuns } from './export-runs.ts';
import { ReplayButton } from './replay-dialog.tsx';
import { ReplayBadge, variationText } from './replay-facts.tsx';
import { t } from './strings.ts';
import { useRefreshWhile } from './use-refresh-while.ts';

async function loadReplays(id: string) {
  return (await query(RunReplaysDocument, { id })).run.replays;
}

/** The run's replays, then other recent runs. */
async function comparableWith(id: string): Promise<Option[]> {
  const [replays, { runs }] = await Promise.all([
    loadReplays(id),
    query(ComparableRunsDocument, {}),
  ]);
  return [...replays.map((replay) => ({ ...replay, prompt: variationText(replay) })), ...runs.nodes]
    .filter((other) => other.id !== id)
    .map((other) => ({
      value: other.id,
      label: `${formatRecent(other.createdAt)} · ${other.prompt.slice(0, 80)}`,
    }));
}

function CompareDialog({
  left,
  options,
  onClose,
}: {
  left: string;
  options: Option[];
  onClose: () => void;
}) {
  const navigate = useNavigate();
  return (
    <FormDialog
      title={t('compare')}
      submitLabel={t('compare')}
      onSubmit={(values) =>
        navigate({
          to: '/loopscope/compare/$left/$right',
          params: { left, right: values.text('right') },
        })
      }
      onClose={onClose}
    >
      <SelectField name="right" label={t('otherRun')} options={options} />
    </FormDialog>
  );
}

/** For the header of a run's page. */
export function RunTools({ run: { id, status, roundCount } }: { run: RunRowFragment }) {
  const { canEdit } = useViewer();
  const [isAdding, setAdding] = useState(false);
  const [others, setOthers] = useState<Option[]>();
  const compare = async () => {
    const options = await comparableWith(id);
    if (options.length > 0) setOthers(options);
    else showToast(t('noOtherRun'));
  };
  return (
    <>
      {(roundCount > 0 || status === 'FAILED') && <ReplayButton runId={id} />}
      <ActionsMenu name={t('thisRun')}>
        <MenuItem icon={Columns2} onClick={() => attempt(compare())}>
          {t('compareWith')}
        </MenuItem>
        <MenuItem
          icon={FlaskConical}
          onClick={canEdit && !isActive(status) ? () => setAdding(true) : undefined}
        >
          {t('addToSet')}
        </MenuItem>
        <MenuItem icon={Download} onClick={() => attempt(exportRuns(`run-${id}`, [id]))}>
          {t('exportJson')}
        </MenuItem>
      </ActionsMenu>
      {others && <CompareDialog left={id} options={others} onClose={() => setOthers(undefined)} />}
      {isAdding && <AddToSetDialog runId={id} onClose={() => setAdding(false)} />}
    </>
  );
}

export function RunReplays({ run: { id } }: { run: RunRowFragment }) {
  const topic = `replays:${id}`;
  const { data: replays = [] } = useLoad(
    topic,
    useCallback(() => loadReplays(id), [id]),
  );
  useRefreshWhile(
    topic,
    replays.some(({ status }) => isActive(status)),
  );
  if (replays.length === 0) return null;
  return (
    <Disclosure summary={`${t('replays')} · ${replays.length}`}>
      <ul className="panel max-h-40 divide-y overflow-y-auto">
        {replays.map((replay) => (
          <li key={replay.id}>
            <Link
              to="/loopscope/compare/$left/$right"
              params={{ left: id, right: replay.id }}
              className="row min-h-8 hover:bg-hover"
            >
              <ReplayBadge {...replay} />
              <span className="truncate">{variationText(replay)}</span>
              <span className="ml-auto shrink-0 text-xs text-muted">
                {formatRecent(replay.createdAt)}
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
