import { Link } from '@tanstack/react-router';
import { Circle, CircleCheck } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { ProblemCode } from '../generated/graphql.ts';
import { Button, buttonClass } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { showError } from '../ui/toasts.tsx';
import type { Call, RunProgress } from './run-progress.ts';
import { problemText, t } from './strings.ts';

interface QuestionCardProps extends NonNullable<Call['question']> {
  /** Left out when the question is closed, or is someone else's to answer. */
  onAnswer?: (text: string) => Promise<unknown>;
}

export function QuestionCard({ question, choices, onAnswer }: QuestionCardProps) {
  const [isSent, setSent] = useState(false);
  const answer = (choice: string) => {
    setSent(true);
    onAnswer?.(choice).catch((error: unknown) => {
      setSent(false);
      showError(error);
    });
  };
  return (
    <div role="group" aria-label={question} className="panel my-1.5 flex flex-col gap-2.5 p-3">
      <p className="text-base font-medium wrap-anywhere">{question}</p>
      {onAnswer && (
        <>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {choices.map((choice, index) => (
              <Button
                key={index}
                disabled={isSent}
                className="h-auto! max-w-full py-1 text-left whitespace-normal!"
                onClick={() => answer(choice)}
              >
                {choice}
              </Button>
            ))}
          </div>
          <p className="text-xs text-muted">{t(choices.length > 0 ? 'orType' : 'typeAnswer')}</p>
        </>
      )}
    </div>
  );
}

export function PlanCard({ steps }: { steps: RunProgress['plan'] }) {
  return (
    <div role="group" aria-label={t('plan')} className="panel my-1.5 p-3">
      <p className="mb-1.5 flex justify-between text-xs font-medium text-muted">
        {t('plan')}
        <span className="tabular-nums">
          {steps.filter((step) => step.done).length}/{steps.length}
        </span>
      </p>
      <ol>
        {steps.map(({ text, done }, index) => (
          <li key={index} className={`flex gap-2 py-0.5 wrap-anywhere ${done ? 'text-muted' : ''}`}>
            {done ? (
              <CircleCheck aria-label={t('stepDone')} className="mt-0.5 text-agent" />
            ) : (
              <Circle className="mt-0.5 text-line-strong" />
            )}
            {text}
          </li>
        ))}
      </ol>
    </div>
  );
}

export function RetryNotice({ reason, model, retryAt }: NonNullable<RunProgress['retry']>) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((Date.parse(retryAt) - now) / 1000);
  return (
    <Notice
      tone="warning"
      title={seconds > 0 ? t('retryIn', { model, seconds }) : t('retryNow', { model })}
      description={reason}
    />
  );
}

export function ModelSettingsLink() {
  return (
    <Link to="/settings/models" className={buttonClass()}>
      {t('modelSettings')}
    </Link>
  );
}

interface ProblemNoticeProps {
  problemCode: ProblemCode | null;
  problem: string | null;
  children?: ReactNode;
}

export function ProblemNotice({ problemCode, problem, children }: ProblemNoticeProps) {
  return (
    <Notice tone="danger" title={problemText(problemCode ?? 'INTERNAL')} description={problem}>
      {children}
    </Notice>
  );
}
