import { CallInspector } from './call-inspector.tsx';
import { RoundInspector } from './round-inspector.tsx';

interface StepProps {
  /** A run's or a replay's. */
  runId: string;
  round: number;
  /** Null for the model request. */
  call: number | null;
}

/** Spans carry no bodies, so these come from the step log when a step is opened. */
export function StepInspector({ runId, round, call }: StepProps) {
  if (call === null) return <RoundInspector id={runId} number={round} />;
  return <CallInspector id={runId} number={round} call={call} />;
}
