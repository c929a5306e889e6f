export type { Round, RoundCall, RoundOutline, RunComparison, RunRecord } from '#libs/contracts';
