export type { Model, ModelRoute } from '#libs/contracts';
