import { defineStrings } from '../i18n/define-strings.ts';

export const channelKinds = ['FEISHU', 'QQ', 'WECHAT', 'WECOM', 'SLACK', 'TELEGRAM'] as const;

export const kindName = defineStrings('platforms', {
  FEISHU: ['Feishu', '飞书'],
  QQ: ['QQ', 'QQ'],
  WECHAT: ['WeChat', '微信'],
  WECOM: ['WeCom', '企业微信'],
  SLACK: ['Slack', 'Slack'],
  TELEGRAM: ['Telegram', 'Telegram'],
});

/** A platform as URLs and records name it, such as `feishu`. */
export function kindOf(platform: string | null) {
  return channelKinds.find((kind) => kind.toLowerCase() === platform);
}

/** Undefined for anything that is not a chat platform. */
export function platformName(platform: string | null): string | undefined {
  const kind = kindOf(platform);
  return kind && kindName(kind);
}
