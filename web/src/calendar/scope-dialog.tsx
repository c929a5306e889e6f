import type { ComponentProps } from 'react';
import type { EventScope } from '../generated/graphql.ts';
import { FormDialog } from '../ui/dialog.tsx';
import type { FormValues } from '../ui/form.tsx';
import { t } from './strings.ts';

const SCOPES = ['THIS', 'FOLLOWING', 'ALL'] as const;

export const scopeIn = (values: FormValues) =>
  SCOPES.find((scope) => scope === values.text('scope'));

/** A new rule cannot apply to one occurrence. */
export function ScopeField({ seriesOnly = false }: { seriesOnly?: boolean }) {
  return (
    <fieldset key={String(seriesOnly)} className="flex flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{t('scope')}</legend>
      {SCOPES.slice(seriesOnly ? 1 : 0).map((scope, at) => (
        <label key={scope} className="flex w-fit items-center gap-2">
          <input
            type="radio"
            name="scope"
            value={scope}
            defaultChecked={at === 0}
            className="size-3.5 accent-ink"
          />
          {t(scope)}
        </label>
      ))}
    </fieldset>
  );
}

type ScopeDialogProps = Omit<ComponentProps<typeof FormDialog>, 'onSubmit'> & {
  onChoose: (scope?: EventScope) => Promise<unknown>;
};

export function ScopeDialog({ onChoose, ...dialog }: ScopeDialogProps) {
  return (
    <FormDialog {...dialog} onSubmit={(values) => onChoose(scopeIn(values))}>
      <ScopeField />
    </FormDialog>
  );
}
