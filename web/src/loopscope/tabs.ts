import { t } from './strings.ts';

export const tabs = [{ to: '/loopscope', label: () => t('runs') }] as const;
