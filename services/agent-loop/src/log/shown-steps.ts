import { clip, type RunEvent, type ShownStep } from '#libs/contracts';
import { unwrapCall } from '../loop/tool-calls.ts';
import type { LoggedStep } from './steps.ts';

const PREVIEW_LENGTH = 2000;

/** What people who follow a run see of a step. */
export function showStep(step: LoggedStep): ShownStep {
  if (step.kind !== 'reply') return { events: eventsOf(step) };
  const { round, text, reasoning } = step;
  const events = step.calls.map(unwrapCall).map(({ name, arguments: input }, call): RunEvent => ({
    type: 'ToolCalled',
    round,
    call,
    tool: name,
    input: clip(input, PREVIEW_LENGTH),
  }));
  return { said: { round, text, reasoning }, events };
}

function eventsOf(step: LoggedStep): RunEvent[] {
  switch (step.kind) {
    case 'status':
      return [{ type: 'StatusChanged', status: step.status }];
    case 'result': {
      const { round, call, outcome, plan } = step;
      const output = clip(step.text, PREVIEW_LENGTH);
      const finished: RunEvent = { type: 'ToolFinished', round, call, outcome, output };
      return plan ? [finished, { type: 'PlanChanged', steps: plan }] : [finished];
    }
    case 'approval': {
      const { round, call, approvalId } = step;
      return [{ type: 'ApprovalRequested', round, call, approvalId }];
    }
    case 'question': {
      const { round, call, question, choices } = step;
      return [{ type: 'QuestionAsked', round, call, question, choices }];
    }
    case 'retry': {
      const { round, reason, model } = step;
      const retryAt = new Date(step.at + step.waitMs).toISOString();
      return [{ type: 'RetryScheduled', round, reason, model, retryAt }];
    }
    case 'compaction':
      return [{ type: 'ContextCompacted', summary: step.summary }];
    default:
      return [];
  }
}
