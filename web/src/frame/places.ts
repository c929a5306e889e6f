import {
  Activity,
  AlarmClock,
  BookOpen,
  Bot,
  Brain,
  CalendarDays,
  Folder,
  House,
  Inbox,
  MessagesSquare,
  NotebookText,
  SquareKanban,
  Trash2,
  Workflow,
} from 'lucide-react';

/** The sections that the sidebar and the command menu list. `name` is a key of `common`. */
export const places = [
  { name: 'home', to: '/', icon: House },
  { name: 'inbox', to: '/inbox', icon: Inbox },
  { name: 'chats', to: '/chats/{-$chatId}', icon: MessagesSquare },
  { name: 'projects', to: '/projects', icon: SquareKanban },
  { name: 'calendar', to: '/calendar', icon: CalendarDays },
  { name: 'notes', to: '/notes', icon: NotebookText },
  { name: 'files', to: '/folder/{-$placeId}', icon: Folder },
  { name: 'canvases', to: '/canvases', icon: Workflow },
  { name: 'schedules', to: '/schedules', icon: AlarmClock },
  { name: 'agents', to: '/agents', icon: Bot },
  { name: 'memory', to: '/memory', icon: Brain },
  { name: 'skills', to: '/skills', icon: BookOpen },
  { name: 'loopscope', to: '/loopscope', icon: Activity },
  { name: 'trash', to: '/trash', icon: Trash2 },
] as const;
