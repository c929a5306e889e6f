import type { ComponentType } from 'react';
import type { RunRowFragment } from '../generated/graphql.ts';
import { Findings } from './inspect/findings.tsx';
import { RunReplays, RunTools } from './rehearse/run-tools.tsx';

/** Drawn only for someone who may read the run's steps. `run` is read again while it is active. */
type RunSlot = ComponentType<{ run: RunRowFragment }>;

/** Buttons in the header of a run's page. */
export const runActions: RunSlot[] = [RunTools];

/** Panels between a run's summary and its waterfall. */
export const runPanels: RunSlot[] = [Findings, RunReplays];
