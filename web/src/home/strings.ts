import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('home', {
  greeting: ['Hello, {{name}}', '你好，{{name}}'],
  guide: ['Get started', '快速上手'],
  done: ['Done', '已完成'],
  addModel: ['Add a model', '添加模型'],
  addModelHint: [
    'Paste a provider’s key, or use a local server.',
    '粘贴服务商的密钥，或使用本地模型服务。',
  ],
  makeProject: ['Make a project', '创建项目'],
  makeProjectHint: ['A board that people and agents share.', '一块由成员和智能体共用的看板。'],
  ask: ['Ask the agent', '向智能体提问'],
  askHint: ['Try “plan the launch as five cards”.', '试试“把发布计划拆成五张卡片”。'],
  waiting: ['Waiting for you', '等你处理'],
  sinceLastVisit: ['Since your last visit', '上次访问以来'],
  commented: ['{{name}} commented', '{{name}} 评论了'],
  CREATED: ['{{name}} created', '{{name}} 创建了'],
  UPDATED: ['{{name}} updated', '{{name}} 更新了'],
  MOVED: ['{{name}} moved', '{{name}} 移动了'],
  DELETED: ['{{name}} deleted', '{{name}} 删除了'],
  RESTORED: ['{{name}} restored', '{{name}} 恢复了'],
  PURGED: ['{{name}} erased', '{{name}} 彻底删除了'],
  recentChats: ['Recent chats', '最近的对话'],
  noProjects: ['No projects yet.', '还没有项目。'],
  noChats: ['No chats yet.', '还没有对话。'],
  viewAll: ['View all', '查看全部'],
});
