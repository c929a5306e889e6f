export type { Card, Column, Project } from '#libs/contracts';
