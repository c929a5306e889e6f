import type { ChannelKind } from '../generated/graphql.ts';
import { defineStrings } from '../i18n/define-strings.ts';
import type { Option } from '../ui/fields.tsx';

export const guideText = defineStrings('channel-guides', {
  FEISHU: ['Also Lark. Direct chats and groups.', '也支持 Lark。单聊和群聊。'],
  QQ: ['An official bot. Direct chats and groups.', '官方机器人。单聊和群聊。'],
  WECHAT: ['Sign in by QR code. Direct chats only.', '扫码登录。仅限单聊。'],
  WECOM: ['A smart bot. Direct chats and groups.', '智能机器人。单聊和群聊。'],
  SLACK: ['An app in Socket Mode. Direct chats and channels.', 'Socket Mode 应用。私信和频道。'],
  TELEGRAM: ['A bot. Direct chats and groups.', '机器人。单聊和群聊。'],
  feishuApp: [
    'At `open.feishu.cn/app`, create a custom app and add the Bot feature.',
    '在 `open.feishu.cn/app` 创建企业自建应用，并添加“机器人”能力。',
  ],
  feishuScopes: [
    'Grant it `im:message:send_as_bot`, `im:message:readonly`, `im:message.p2p_msg:readonly`, `im:message.group_at_msg:readonly`, `im:resource`, `im:chat:readonly` and `cardkit:card:write`.',
    '开通权限 `im:message:send_as_bot`、`im:message:readonly`、`im:message.p2p_msg:readonly`、`im:message.group_at_msg:readonly`、`im:resource`、`im:chat:readonly` 和 `cardkit:card:write`。',
  ],
  feishuKeys: [
    'Enter its App ID and App Secret here, and connect.',
    '在此填入 App ID 和 App Secret，然后连接。',
  ],
  feishuEvents: [
    'Once it is connected, choose the long connection under Events & Callbacks. Add the event `im.message.receive_v1` and the callback `card.action.trigger`, then publish a version.',
    '连接成功后，在“事件与回调”中选择长连接，添加事件 `im.message.receive_v1` 和回调 `card.action.trigger`，然后发布版本。',
  ],
  qqBot: ['At `q.qq.com`, create a bot.', '在 `q.qq.com` 创建机器人。'],
  qqAllow: [
    'Add this server’s public IP address to the bot’s allow-list, and Rookery’s host to the URLs that it may send.',
    '把本服务器的公网 IP 加入机器人的白名单，并把 Rookery 的域名加入它可发送的 URL。',
  ],
  qqKeys: [
    'Enter its AppID and AppSecret here, and connect.',
    '在此填入 AppID 和 AppSecret，然后连接。',
  ],
  wechatScan: [
    'Show the QR code, scan it with WeChat on your phone, and confirm there.',
    '显示二维码，用手机微信扫描并确认。',
  ],
  wechatLink: [
    'The bot appears among your WeChat chats. Link your account, and send it the code.',
    '机器人会出现在你的微信会话中。绑定账号，并把绑定码发给它。',
  ],
  wecomBot: [
    'In WeCom’s workbench, create a smart bot in API mode, with a long connection. Put no spaces in its name.',
    '在企业微信工作台创建智能机器人，选择 API 模式和长连接。名称中不要有空格。',
  ],
  wecomKeys: [
    'Enter its Bot ID and Secret here, and connect.',
    '在此填入 Bot ID 和 Secret，然后连接。',
  ],
  slackApp: [
    'At `api.slack.com/apps`, create an app. Turn on Socket Mode, which makes an app-level token with `connections:write`.',
    '在 `api.slack.com/apps` 创建应用。开启 Socket Mode，生成带有 `connections:write` 的应用级令牌。',
  ],
  slackScopes: [
    'Give the bot `app_mentions:read`, `chat:write`, `commands`, `files:read`, `files:write`, `im:history`, `im:write`, `channels:history`, `channels:read`, `groups:history`, `groups:read` and `users:read`.',
    '为机器人添加权限 `app_mentions:read`、`chat:write`、`commands`、`files:read`、`files:write`、`im:history`、`im:write`、`channels:history`、`channels:read`、`groups:history`、`groups:read` 和 `users:read`。',
  ],
  slackEvents: [
    'Subscribe to `app_mention` and `message.im`. Turn on Interactivity and the Messages tab, and add the command `/rookery`.',
    '订阅 `app_mention` 和 `message.im`。开启 Interactivity 和 Messages 标签页，并添加命令 `/rookery`。',
  ],
  slackKeys: [
    'Install the app, enter both tokens here, and connect.',
    '安装应用，在此填入两个令牌，然后连接。',
  ],
  telegramBot: [
    'In Telegram, send `/newbot` to `@BotFather`.',
    '在 Telegram 中向 `@BotFather` 发送 `/newbot`。',
  ],
  telegramGroups: [
    'For groups, turn privacy mode off with `/setprivacy`, so that the bot hears mentions.',
    '如需用于群组，请用 `/setprivacy` 关闭隐私模式，机器人才能收到提及。',
  ],
  telegramKeys: ['Enter the bot’s token here, and connect.', '在此填入机器人的令牌，然后连接。'],
  feishuAddress: [
    'For Lark, use https://open.larksuite.com. Otherwise leave it as it is.',
    '使用 Lark 时填 https://open.larksuite.com，否则无需修改。',
  ],
  address: [
    'Only for a relay. Changing it needs the secrets again.',
    '仅在使用中转时修改。修改后需要重新填写密钥。',
  ],
  events: [
    'A webhook needs a public address. Use it only if QQ refuses the WebSocket.',
    'Webhook 需要公网地址，仅在 QQ 拒绝 WebSocket 时使用。',
  ],
  encryptKey: [
    'Only to get events by webhook, which needs a public address.',
    '仅在通过 Webhook 接收事件时填写，需要公网地址。',
  ],
});

type Text = Parameters<typeof guideText>[0];

/** Its label is the platform's own, in every language. */
export type SettingField = {
  name: string;
  label: string;
  isSecret?: true;
  hint?: Text;
  /** The first is the default. */
  options?: Option[];
};

type Guide = { steps: Text[]; fields: SettingField[]; rare?: SettingField[]; addressHint?: Text };

const secret = (name: string, label: string): SettingField => ({ name, label, isSecret: true });

/** A platform with no fields signs in by QR code. */
export const guides: Record<ChannelKind, Guide> = {
  FEISHU: {
    steps: ['feishuApp', 'feishuScopes', 'feishuKeys', 'feishuEvents'],
    fields: [{ name: 'appId', label: 'App ID' }, secret('appSecret', 'App Secret')],
    rare: [{ ...secret('encryptKey', 'Encrypt Key'), hint: 'encryptKey' }],
    addressHint: 'feishuAddress',
  },
  QQ: {
    steps: ['qqBot', 'qqAllow', 'qqKeys'],
    fields: [{ name: 'appId', label: 'AppID' }, secret('appSecret', 'AppSecret')],
    rare: [
      {
        name: 'events',
        label: 'WebSocket / Webhook',
        hint: 'events',
        options: [
          { value: 'websocket', label: 'WebSocket' },
          { value: 'webhook', label: 'Webhook' },
        ],
      },
    ],
  },
  WECHAT: { steps: ['wechatScan', 'wechatLink'], fields: [] },
  WECOM: {
    steps: ['wecomBot', 'wecomKeys'],
    fields: [{ name: 'botId', label: 'Bot ID' }, secret('secret', 'Secret')],
  },
  SLACK: {
    steps: ['slackApp', 'slackScopes', 'slackEvents', 'slackKeys'],
    fields: [secret('botToken', 'Bot User OAuth Token'), secret('appToken', 'App-Level Token')],
  },
  TELEGRAM: {
    steps: ['telegramBot', 'telegramGroups', 'telegramKeys'],
    fields: [secret('botToken', 'Token')],
  },
};
