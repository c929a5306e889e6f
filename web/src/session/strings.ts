import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('session', {
  signIn: ['Sign in', '登录'],
  signInTitle: ['Sign in to Rookery', '登录 Rookery'],
  signInHint: ['New here? Ask a team admin for an invite.', '还没有账号？请向团队管理员索取邀请。'],
  email: ['Email', '邮箱'],
  password: ['Password', '密码'],
  passwordHint: ['At least 8 characters.', '至少 8 个字符。'],
  yourName: ['Your name', '你的姓名'],
  teamName: ['Team name', '团队名称'],
  language: ['Language', '语言'],
  setUpTitle: ['Welcome to Rookery', '欢迎使用 Rookery'],
  setUpHint: ['Create the first account and its team.', '创建第一个账号和团队。'],
  createAccount: ['Create account', '创建账号'],
  needsLink: ['Open the set-up link', '请打开初始化链接'],
  needsLinkHint: [
    'Rookery has no accounts yet. The terminal where you started it shows a link that creates the first.',
    'Rookery 还没有任何账号。启动它的终端里显示了用于创建第一个账号的链接。',
  ],
  joinTitle: ['Join {{team}}', '加入 {{team}}'],
  joinNew: ['Create your account to accept the invite.', '创建账号以接受邀请。'],
  joinExisting: ['Enter your password to accept the invite.', '输入密码以接受邀请。'],
  join: ['Join the team', '加入团队'],
  badInvite: ['This invite does not work', '此邀请无效'],
  badInviteHint: [
    'It may have been used, withdrawn or left for over 7 days. Ask for a new one.',
    '它可能已被使用、撤回或已超过 7 天。请索取新的邀请。',
  ],
});
