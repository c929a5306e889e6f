import { clsx } from 'clsx';
import { useState, type ReactNode, type SubmitEvent } from 'react';
import { describeError } from '../api/errors.ts';
import { Button } from './button.tsx';
import { Spinner } from './marks.tsx';
import { Notice } from './notice.tsx';

/** Reads a form's fields by name. */
export function formValues(form: HTMLFormElement) {
  const data = new FormData(form);
  const all = (name: string) => data.getAll(name).filter((value) => typeof value === 'string');
  const text = (name: string) => all(name)[0] ?? '';
  return {
    all,
    text,
    /** Null when the field is empty. */
    optional: (name: string) => text(name).trim() || null,
    /** Null when the field is empty. */
    number: (name: string) => (text(name) === '' ? null : Number(text(name))),
  };
}

export type FormValues = ReturnType<typeof formValues>;

interface FormProps {
  onSubmit: (values: FormValues, form: HTMLFormElement) => Promise<unknown>;
  submitLabel: string;
  /** `wide` is for a form that is the whole screen. */
  look?: 'plain' | 'wide' | 'danger';
  /** Other buttons, before the one that submits. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** Submits once at a time. A refusal shows in place, and what was typed stays. */
export function Form({ onSubmit, submitLabel, look = 'plain', actions, children }: FormProps) {
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<unknown>(null);
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    event.stopPropagation();
    if (isPending) return;
    setPending(true);
    setError(null);
    void onSubmit(formValues(event.currentTarget), event.currentTarget)
      .catch(setError)
      .finally(() => setPending(false));
  };
  return (
    <form method="post" onSubmit={submit} className="flex flex-col gap-4">
      {children}
      {error !== null && <Notice tone="danger" {...describeError(error)} />}
      <div className="flex flex-wrap justify-end gap-2">
        {actions}
        <Button
          type="submit"
          size="medium"
          variant={look === 'danger' ? 'danger' : 'primary'}
          aria-disabled={isPending}
          className={clsx(look === 'wide' && 'flex-1')}
        >
          {isPending && <Spinner />}
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
