import {
  AlarmClock,
  Box,
  CalendarClock,
  CalendarDays,
  Columns3,
  File,
  Folder,
  Link2,
  type LucideIcon,
  MessageSquare,
  Paperclip,
  NotebookText,
  SquareKanban,
  StickyNote,
  Workflow,
} from 'lucide-react';
import type { EntityType } from '../generated/graphql.ts';
import { defineStrings } from '../i18n/define-strings.ts';

/** A new kind adds its icon here, and its name and those of its fields to `words`. */
const icons: Partial<Record<EntityType, LucideIcon>> = {
  PROJECT: SquareKanban,
  CANVAS: Workflow,
  CANVAS_NODE: Workflow,
  CANVAS_EDGE: Workflow,
  COLUMN: Columns3,
  CARD: StickyNote,
  COMMENT: MessageSquare,
  FILE: File,
  CALENDAR: CalendarDays,
  EVENT: CalendarClock,
  FOLDER: Folder,
  ATTACHMENT: Paperclip,
  LINK: Link2,
  NOTE: NotebookText,
  SCHEDULE: AlarmClock,
};

const words = {
  PROJECT: ['Project', '项目'],
  CANVAS: ['Canvas', '画布'],
  CANVAS_NODE: ['Canvas node', '画布节点'],
  CANVAS_EDGE: ['Connection', '连线'],
  text: ['text', '文本'],
  label: ['label', '标签'],
  color: ['colour', '颜色'],
  x: ['horizontal position', '水平位置'],
  y: ['vertical position', '垂直位置'],
  width: ['width', '宽度'],
  height: ['height', '高度'],
  type: ['type', '类型'],
  itemId: ['item', '内容'],
  fromSide: ['starting side', '起点方向'],
  toSide: ['ending side', '终点方向'],
  fromEnd: ['tail', '起点样式'],
  toEnd: ['head', '终点样式'],
  projectId: ['project', '项目'],
  ownerId: ['owner', '所有者'],
  COLUMN: ['Column', '列'],
  CARD: ['Card', '卡片'],
  COMMENT: ['Comment', '评论'],
  FILE: ['File', '文件'],
  CALENDAR: ['Calendar', '日历'],
  EVENT: ['Event', '日程'],
  FOLDER: ['Folder', '文件夹'],
  ATTACHMENT: ['Attachment', '附件'],
  LINK: ['Link', '关联'],
  SCHEDULE: ['Schedule', '定时任务'],
  NOTE: ['Note', '笔记'],
  markdown: ['text', '正文'],
  tags: ['tags', '标签'],
  decision: ['decision', '决定'],
  PROPOSED: ['Proposed', '已提议'],
  ACCEPTED: ['Accepted', '已采纳'],
  SUPERSEDED: ['Superseded', '已取代'],
  parentId: ['place', '位置'],
  prompt: ['prompt', '提示词'],
  timing: ['timing', '时间安排'],
  paused: ['paused', '暂停'],
  agentId: ['agent', '智能体'],
  conversationId: ['chat', '对话'],
  name: ['name', '名称'],
  contentId: ['content', '内容'],
  folderId: ['folder', '文件夹'],
  title: ['title', '标题'],
  description: ['description', '描述'],
  body: ['text', '正文'],
  key: ['key', '标识'],
  stage: ['stage', '阶段'],
  archived: ['archived', '归档'],
  visibility: ['visibility', '可见范围'],
  memberIds: ['members', '成员'],
  calendarId: ['calendar', '日历'],
  location: ['location', '地点'],
  busy: ['busy', '忙碌'],
  start: ['start', '开始时间'],
  duration: ['length', '时长'],
  timeZone: ['time zone', '时区'],
  zoneRules: ['clock changes', '时区规则'],
  rule: ['repeat rule', '重复规则'],
  extras: ['added occurrences', '额外日程'],
  exceptions: ['changed occurrences', '单独更改的日程'],
  attendeeIds: ['attendees', '参与者'],
  replies: ['replies', '回复'],
  guests: ['guests', '外部参与者'],
  reminderMinutes: ['reminder', '提醒'],
  isDone: ['done state', '完成状态'],
  columnId: ['column', '列'],
  position: ['order', '顺序'],
  assigneeId: ['assignee', '负责人'],
  labels: ['labels', '标签'],
  priority: ['priority', '优先级'],
  checklist: ['checklist', '检查清单'],
  startOn: ['start day', '开始日期'],
  dueOn: ['due day', '截止日期'],
  mentionedUserIds: ['people mentioned', '提及的成员'],
  mentionedAgentIds: ['agents mentioned', '提及的智能体'],
} as const;

const t = defineStrings('kinds', words);

function hasWords(name: string): name is keyof typeof words {
  return Object.hasOwn(words, name);
}

/** The name of a kind or a field, in the person's language. */
export function nameOf(name: string): string {
  return hasWords(name) ? t(name) : name;
}

export function iconOf(type: string): LucideIcon {
  const byType: Partial<Record<string, LucideIcon>> = icons;
  return byType[type] ?? Box;
}

export function pathOf({ type, id }: { type: string; id: string }): string {
  return `/${type.toLowerCase()}/${id}`;
}

/** The item that a `/TYPE/ID` path names. */
export function itemAt(path: string): { type: string; id: string } | undefined {
  const [, type, id] = /^\/([a-z_]+)\/([\da-f-]{36})$/.exec(path) ?? [];
  return type && id ? { type: type.toUpperCase(), id } : undefined;
}
