import { t as rehearseText } from './rehearse/strings.ts';
import { t } from './strings.ts';

export const tabs = [
  { to: '/loopscope', label: () => t('runs') },
  { to: '/loopscope/conversations', label: () => t('conversations') },
  { to: '/loopscope/dashboards', label: () => t('dashboards') },
  { to: '/loopscope/tests', label: () => rehearseText('testSets') },
  { to: '/loopscope/collector', label: () => t('outsideAgents') },
] as const;
