import type { ChannelKind } from '#libs/contracts';
import type { Adapter } from './adapter.ts';

/** Loaded on demand, so that a platform's SDK costs nothing until a team uses it. */
export const adapters: Partial<Record<ChannelKind, () => Promise<Adapter>>> = {
  FEISHU: async () => (await import('./feishu/feishu.ts')).feishu,
  SLACK: async () => (await import('./slack/slack.ts')).slack,
  WECOM: async () => (await import('./wecom/wecom.ts')).wecom,
  WECHAT: async () => (await import('./wechat/wechat.ts')).wechat,
  QQ: async () => (await import('./qq/qq.ts')).qq,
  TELEGRAM: async () => (await import('./telegram/telegram.ts')).telegram,
};
