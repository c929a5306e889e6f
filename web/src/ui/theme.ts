import { storedVar } from './stored-var.ts';

export const themes = ['system', 'light', 'dark'] as const;

export const theme = storedVar(
  'theme',
  (saved) => themes.find((name) => name === saved) ?? 'system',
);
