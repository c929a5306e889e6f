import { useNavigate } from '@tanstack/react-router';
import { RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { mutate, query } from '../../api/client.ts';
import {
  ReplayStartDocument,
  type ReplayStartQuery,
  StartReplayDocument,
} from '../../generated/graphql.ts';
import { useViewer } from '../../session/viewer.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextAreaField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { t } from './strings.ts';
import { VariationFields, variationOf } from './variation-fields.tsx';

interface Start {
  runId: string;
  fromRound: number;
}

type Run = ReplayStartQuery['run'];

function ReplayDialog({
  runId,
  fromRound,
  run,
  onClose,
}: Start & { run: Run; onClose: () => void }) {
  const navigate = useNavigate();
  const said = run.round?.message ?? null;
  const start = async (values: FormValues) => {
    const typed = values.optional('message');
    const message = typed === said?.trim() ? null : typed;
    const input = { runId, fromRound, message, ...variationOf(values) };
    const { startReplay } = await mutate(StartReplayDocument, { input });
    await navigate({
      to: '/loopscope/compare/$left/$right',
      params: { left: runId, right: startReplay.id },
    });
  };
  return (
    <FormDialog
      title={t('replayFrom', { number: fromRound })}
      description={t('replayHint')}
      submitLabel={t('replay')}
      onSubmit={start}
      onClose={onClose}
    >
      <VariationFields instructions={run.agent.instructions} />
      <TextAreaField
        name="message"
        label={t(said === null ? 'addMessage' : 'message')}
        defaultValue={said ?? ''}
      />
    </FormDialog>
  );
}

/** With no Round, it is the header's short button, and starts from the first. */
export function ReplayButton({ runId, fromRound }: { runId: string; fromRound?: number }) {
  const [run, setRun] = useState<Run>();
  const number = fromRound ?? 1;
  const open = async () => setRun((await query(ReplayStartDocument, { id: runId, number })).run);
  if (!useViewer().canEdit) return null;
  return (
    <>
      <Button
        className={fromRound ? 'self-start' : 'max-sm:hidden'}
        onClick={() => attempt(open())}
      >
        <RotateCcw className="size-3.5" />
        {fromRound ? t('replayFrom', { number }) : t('replay')}
      </Button>
      {run && (
        <ReplayDialog
          runId={runId}
          fromRound={number}
          run={run}
          onClose={() => setRun(undefined)}
        />
      )}
    </>
  );
}
