import type { ComponentType } from 'react';
import type { RunRowFragment } from '../generated/graphql.ts';

/** Drawn only for someone who may read the run's steps. `run` is read again while it is active. */
type RunSlot = ComponentType<{ run: RunRowFragment }>;

/** Buttons in the header of a run's page. */
export const runActions: RunSlot[] = [];

/** Panels between a run's summary and its waterfall. */
export const runPanels: RunSlot[] = [];
