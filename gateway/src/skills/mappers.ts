export type { Skill, SkillVersion } from '#libs/contracts';
