/** The search parameters that LoopScope's lists and dashboards share. */
export const filterNames = [
  'agent',
  'person',
  'model',
  'channel',
  'tool',
  'status',
  'period',
  'took',
  'cost',
  'conversation',
  'from',
  'to',
] as const;

export type FilterSearch = Partial<Record<(typeof filterNames)[number], string>>;
