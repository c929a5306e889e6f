import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { describeError } from '../api/errors.ts';
import { TestModelDocument, type TestModelInput } from '../generated/graphql.ts';
import { formatDuration } from '../i18n/format.ts';
import { problemText } from '../runs/strings.ts';
import { t } from './strings.ts';

interface Verdict {
  tone: 'success' | 'danger';
  title: string;
  description?: string | null;
}

interface Outcome {
  ok: boolean;
  durationMs: number;
  problem?: string | null;
  /** The title if it did not work. */
  failure: string;
}

async function judge(outcome: Promise<Outcome>): Promise<Verdict> {
  try {
    const { ok, durationMs, problem, failure } = await outcome;
    return ok
      ? { tone: 'success', title: t('testPassed', { duration: formatDuration(durationMs) }) }
      : { tone: 'danger', title: failure, description: problem };
  } catch (error) {
    return { tone: 'danger', ...describeError(error) };
  }
}

export function useModelTest() {
  return useConnectionTest(async (input: TestModelInput) => {
    const { testModel } = await mutate(TestModelDocument, { input });
    return { ...testModel, failure: problemText(testModel.problemCode ?? 'INTERNAL') };
  });
}

export function useConnectionTest<Input>(attempt: (input: Input) => Promise<Outcome>) {
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  const [isRunning, setRunning] = useState(false);
  const run = async (input: Input) => {
    if (isRunning) return;
    setVerdict(null);
    setRunning(true);
    setVerdict(await judge(attempt(input)));
    setRunning(false);
  };
  return { verdict, isRunning, run, clear: () => setVerdict(null) };
}
