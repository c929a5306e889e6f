export type { Budget, Spending } from '#libs/contracts';
