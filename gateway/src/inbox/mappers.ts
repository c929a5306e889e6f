export type { Notification } from '#libs/contracts';
