import { useState } from 'react';
import { modelOptions, useModels } from '../../models/use-models.ts';
import { FieldGrid, optionsOf, SelectField, TextAreaField } from '../../ui/fields.tsx';
import type { FormValues } from '../../ui/form.tsx';
import { t } from './strings.ts';

const CHOICES = ['asSent', 'otherInstructions'] as const;

export function variationOf(values: FormValues) {
  return {
    modelId: values.optional('modelId'),
    instructions: values.all('instructions')[0] ?? null,
  };
}

/** The model and instructions to try. `instructions` are the agent's present ones, to start from. */
export function VariationFields({ instructions }: { instructions: string }) {
  const models = useModels().data?.models ?? [];
  const [choice, setChoice] = useState<(typeof CHOICES)[number]>('asSent');
  return (
    <>
      <FieldGrid>
        <SelectField
          name="modelId"
          label={t('model')}
          options={[{ value: '', label: t('usualModel') }, ...modelOptions(models)]}
        />
        <SelectField
          label={t('instructions')}
          options={optionsOf(CHOICES, (each) => t(each))}
          value={choice}
          onChange={setChoice}
        />
      </FieldGrid>
      {choice === 'otherInstructions' && (
        <TextAreaField
          name="instructions"
          label={t('newInstructions')}
          defaultValue={instructions}
        />
      )}
    </>
  );
}
