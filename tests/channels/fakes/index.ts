import type { FakePlatform } from './fake-platform.ts';
import { startFeishu } from './feishu.ts';
import { startQq } from './qq.ts';
import { startSlack } from './slack.ts';
import { startTelegram } from './telegram.ts';
import { startWechat } from './wechat.ts';
import { startWecom } from './wecom.ts';

/** By channel kind. The shared suite runs on each. */
export const fakes: Record<string, () => Promise<FakePlatform>> = {
  FEISHU: startFeishu,
  SLACK: startSlack,
  WECOM: startWecom,
  WECHAT: startWechat,
  QQ: startQq,
  TELEGRAM: startTelegram,
};
