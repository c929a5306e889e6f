export type { Session, TeamMember as Member, User, Viewer } from '#libs/contracts';
