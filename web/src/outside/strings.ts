import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('outside', {
  title: ['Outside services', '外部服务'],
  hint: [
    'Agents can always read web pages. Each service below gives them one more tool.',
    '智能体始终可以读取网页。下面每配置一项服务，它们就多一个工具。',
  ],
  adminsOnly: ['Admins set these up', '由管理员配置'],
  adminsOnlyHint: [
    'Ask an admin of the team for web search, mail, images or speech to text.',
    '如需网页搜索、邮件、图片生成或语音转文字，请联系团队管理员。',
  ],
  SEARCH: ['Web search', '网页搜索'],
  MAIL: ['Mail', '邮件'],
  IMAGE: ['Image generation', '图片生成'],
  SPEECH: ['Speech to text', '语音转文字'],
  SEARXNG: ['SearXNG', 'SearXNG'],
  BRAVE: ['Brave Search', 'Brave Search'],
  SMTP_STARTTLS: ['STARTTLS', 'STARTTLS'],
  SMTP_TLS: ['SSL/TLS', 'SSL/TLS'],
  SMTP_PLAIN: ['Not encrypted', '不加密'],
  OPENAI: ['OpenAI-compatible', 'OpenAI 兼容接口'],
  setUp: ['Set up', '配置'],
  setUpNamed: ['Set up {{name}}', '配置{{name}}'],
  test: ['Test', '测试'],
  testNamed: ['Test {{name}}', '测试{{name}}'],
  provider: ['Provider', '服务商'],
  encryption: ['Encryption', '加密方式'],
  address: ['Address', '地址'],
  searxngHint: [
    'In its settings.yml, search.formats must include json.',
    '其 settings.yml 中的 search.formats 必须包含 json。',
  ],
  server: ['SMTP server', 'SMTP 服务器'],
  sender: ['Send from', '发件地址'],
  username: ['User name', '用户名'],
  password: ['Password', '密码或授权码'],
  passwordKept: ['Leave empty to keep it', '留空则保持不变'],
  failed: ['The test failed', '测试未通过'],
  removeNamed: ['Remove {{name}}?', '移除{{name}}？'],
  removeHint: [
    'Agents lose this tool, and its stored key is deleted.',
    '智能体将无法再使用该工具，已保存的密钥也会被删除。',
  ],
});

export const purpose = defineStrings('outsidePurpose', {
  SEARCH: [
    'Find pages through SearXNG or Brave Search.',
    '通过 SearXNG 或 Brave Search 查找网页。',
  ],
  MAIL: [
    'Send mail through your SMTP server. Each message needs approval.',
    '通过你的 SMTP 服务器发送邮件，每封都需要批准。',
  ],
  IMAGE: [
    'Make pictures. A test makes one, which the provider may charge for.',
    '生成图片。测试会生成一张，服务商可能收费。',
  ],
  SPEECH: ['Turn recordings into text.', '把录音转成文字。'],
});
