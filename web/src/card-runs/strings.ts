import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('cardRuns', {
  WORKING: ['Working', '处理中'],
  WAITING: ['Waiting', '等待中'],
  FAILED: ['Failed', '失败'],
  DONE: ['Finished', '已完成'],
  STOPPED: ['Stopped', '已停止'],
  workOf: ['{{name}}’s work', '{{name}} 的工作'],
  actingFor: ['for {{name}}', '代表 {{name}}'],
  stop: ['Stop', '停止'],
  yourAnswer: ['Your answer', '你的回答'],
  answer: ['Answer', '回答'],
});
