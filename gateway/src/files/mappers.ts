export type { File, FileVersion, Folder } from '#libs/contracts';
