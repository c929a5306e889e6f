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

async function judge(input: TestModelInput): Promise<Verdict> {
  try {
    const { ok, durationMs, problem, problemCode } = (await mutate(TestModelDocument, { input }))
      .testModel;
    return ok
      ? { tone: 'success', title: t('testPassed', { duration: formatDuration(durationMs) }) }
      : { tone: 'danger', title: problemText(problemCode ?? 'INTERNAL'), description: problem };
  } catch (error) {
    return { tone: 'danger', ...describeError(error) };
  }
}

export function useModelTest() {
  const [verdict, setVerdict] = useState<Verdict | null>(null);
  const [isRunning, setRunning] = useState(false);
  const run = async (input: TestModelInput) => {
    if (isRunning) return;
    setVerdict(null);
    setRunning(true);
    setVerdict(await judge(input));
    setRunning(false);
  };
  return { verdict, isRunning, run, clear: () => setVerdict(null) };
}
