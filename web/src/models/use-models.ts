import { useQuery } from '@apollo/client/react';
import { ModelsDocument, type ModelNameFragment } from '../generated/graphql.ts';
import { t } from './strings.ts';

export function useModels() {
  return useQuery(ModelsDocument);
}

export function isScripted({ provider }: ModelNameFragment): boolean {
  return provider === 'scripted';
}

export function modelLabel(model: ModelNameFragment): string {
  return isScripted(model) ? `${model.model} · ${t('scripted')}` : model.model;
}

/** Models of the same name are told apart by their scope. */
export function modelOptions(models: ModelNameFragment[]) {
  return models.map((model) => {
    const hasTwin = models.some((other) => other !== model && other.model === model.model);
    return {
      value: model.id,
      label: hasTwin ? `${modelLabel(model)} · ${t(model.scope)}` : modelLabel(model),
    };
  });
}
