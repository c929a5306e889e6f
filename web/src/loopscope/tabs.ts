import { t as rehearseText } from './rehearse/strings.ts';
import { t } from './strings.ts';

export const tabs = [
  { to: '/loopscope', label: () => t('runs') },
  { to: '/loopscope/tests', label: () => rehearseText('testSets') },
] as const;
