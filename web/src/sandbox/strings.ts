import { defineStrings } from '../i18n/define-strings.ts';

export const t = defineStrings('sandbox', {
  sandbox: ['Sandbox', '沙箱'],
  sandboxHint: [
    'Agents run commands here, apart from the server and from each other. Each chat has its own working folder.',
    '智能体在沙箱中运行命令，与服务器及其他沙箱相互隔离。每个对话都有自己的工作目录。',
  ],
  terminal: ['Terminal', '终端'],
  openTerminal: ['Open terminal', '打开终端'],
  leaveTerminal: ['Shift-Tab leaves the terminal.', '按 Shift-Tab 可离开终端。'],
  backToChat: ['Back to the chat', '返回对话'],
  folder: ['Working folder', '工作目录'],
  chatFolder: ["This chat's folder", '此对话的目录'],
  myFolder: ['My folder', '我的目录'],
  projectFolder: ['Project: {{name}}', '项目：{{name}}'],
  sharedFolder: [
    'Everyone who sees this project shares this folder.',
    '能看到此项目的成员共用这个目录。',
  ],
  ended: ['The shell has ended. Your files are kept.', 'Shell 已结束，文件仍然保留。'],
  newShell: ['New shell', '新建 Shell'],
  noDriver: ['This server cannot run sandboxes yet', '此服务器暂时无法运行沙箱'],
  hosts: ['Allowed hosts', '允许访问的主机'],
  hostsHint: [
    'A sandbox has no network. These hosts can be reached without asking, and an agent needs approval for any other.',
    '沙箱默认不能联网。下列主机无需询问即可访问，访问其他主机时智能体需要获得批准。',
  ],
  hostsField: ['Hosts', '主机'],
  hostsFormat: [
    'One on each line: github.com, example.com:8443 or *.example.com.',
    '每行一个，例如 github.com、example.com:8443 或 *.example.com。',
  ],
  hostsSaved: ['Hosts saved', '已保存主机列表'],
  noHosts: ['None yet. An admin can add some.', '暂无。管理员可以添加。'],
});
