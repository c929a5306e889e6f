export type {
  CollectorToken,
  DashboardRow,
  Span,
  Trace,
  TraceChoices,
  TraceDetail,
  TraceGroup,
} from '#libs/contracts';
