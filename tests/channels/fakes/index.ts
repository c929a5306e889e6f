import type { FakePlatform } from './fake-platform.ts';
import { startQq } from './qq.ts';
import { startTelegram } from './telegram.ts';
import { startWechat } from './wechat.ts';

/** By channel kind. The shared suite runs on each. */
export const fakes: Record<string, () => Promise<FakePlatform>> = {
  WECHAT: startWechat,
  QQ: startQq,
  TELEGRAM: startTelegram,
};
