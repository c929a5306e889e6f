import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('projects', {
  create: ['Create project', '创建项目'],
  namePlaceholder: ['Website relaunch', '网站改版'],
  visibility: ['Who can see it', '可见范围'],
  TEAM: ['Everyone in the team', '团队所有人'],
  PRIVATE: ['Only its members', '仅项目成员'],
  members: ['Members', '成员'],
  access: ['Visibility and members', '可见范围与成员'],
  empty: ['No projects yet', '还没有项目'],
  emptyHint: [
    'A project is a board of cards that people and agents share.',
    '项目是一块看板，由成员和智能体共同协作。',
  ],
});
