import type { ReactNode } from 'react';
import type { ModelFragment, ModelSettingsInput } from '../generated/graphql.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { FieldGrid, NumberField, SelectField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { t } from './strings.ts';

export function readSettings({ number, optional }: FormValues): ModelSettingsInput {
  const [inputUsd, cachedUsd, outputUsd] = [
    number('inputUsd'),
    number('cachedUsd'),
    number('outputUsd'),
  ];
  const hasPrices = [inputUsd, cachedUsd, outputUsd].some((price) => price !== null);
  const acceptsImages = optional('acceptsImages');
  return {
    temperature: number('temperature'),
    maxOutputTokens: number('maxOutputTokens'),
    timeoutSeconds: number('timeoutSeconds'),
    contextWindow: number('contextWindow'),
    acceptsImages: acceptsImages === null ? null : acceptsImages === 'true',
    prices: hasPrices
      ? {
          inputUsd: inputUsd ?? 0,
          cachedUsd: cachedUsd ?? inputUsd ?? 0,
          outputUsd: outputUsd ?? 0,
        }
      : null,
  };
}

export function ModelSettingsFields({
  settings,
  children,
}: {
  settings?: ModelFragment['settings'];
  children: ReactNode;
}) {
  const placeholder = t('automatic');
  const imageOptions = [
    { value: '', label: placeholder },
    { value: 'true', label: t('yes') },
    { value: 'false', label: t('no') },
  ];
  return (
    <Disclosure summary={t('advanced')} holdsFields>
      {children}
      <FieldGrid>
        <NumberField
          label={t('temperature')}
          name="temperature"
          max={2}
          step="any"
          placeholder={placeholder}
          defaultValue={settings?.temperature}
        />
        {(['maxOutputTokens', 'timeoutSeconds', 'contextWindow'] as const).map((name) => (
          <NumberField
            key={name}
            label={t(name)}
            name={name}
            min={1}
            placeholder={placeholder}
            defaultValue={settings?.[name]}
          />
        ))}
        <SelectField
          label={t('acceptsImages')}
          name="acceptsImages"
          options={imageOptions}
          defaultValue={String(settings?.acceptsImages ?? '')}
        />
        {(['inputUsd', 'cachedUsd', 'outputUsd'] as const).map((name) => (
          <NumberField
            key={name}
            label={t(name)}
            name={name}
            step="any"
            placeholder={placeholder}
            defaultValue={settings?.prices?.[name]}
          />
        ))}
      </FieldGrid>
    </Disclosure>
  );
}
