import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  getRunDigests,
  id as idField,
  type RunDigest,
  spanKeys,
  tracesChanged,
} from '#libs/contracts';
import { Bus, Chores, InjectSettings, preciseNow } from '#libs/runtime';
import { Postgres } from '#libs/storage';
import type { Settings } from '../settings.ts';
import { kindOf, textOf } from '../spans/attributes.ts';
import type { ServiceSpan } from '../spans/packing.ts';
import { daysAgoMs } from '../spans/retention.ts';
import { SpanStore } from '../spans/span-store.ts';
import {
  type Owner,
  type Readers,
  summariseOutside,
  summariseRun,
  type Summary,
} from './summary.ts';

/** A quick run changes status three times in this long, and is summarised once. */
const GATHER_MS = 250;
const SWEEP_MS = 5000;
/** After this, an outside trace with no root has ended, and a waiting run is asked after. */
const QUIET_MS = 300_000;
const BATCH_SIZE = 500;

const FIELDS = [
  'id',
  'teamId',
  'traceId',
  'userId',
  'conversationId',
  'agentId',
  'projectId',
  'startedAt',
  'readMs',
  'costUsd',
  'durationMs',
  'roundCount',
  'inputTokens',
  'cachedTokens',
  'outputTokens',
  'teamWide',
  'status',
  'channel',
  'name',
  'agentName',
  'readerIds',
  'models',
  'tools',
  'callNames',
  'callMs',
  'callFailed',
  'byModel',
] as const;
const COLUMNS = new Map(
  FIELDS.map((field) => [field, field.replaceAll(/[A-Z]/g, '_$&').toLowerCase()]),
);

/** In order of id, so that two of these cannot deadlock. */
const SAVE = `
  INSERT INTO loopscope.summaries AS kept
  SELECT * FROM json_populate_recordset(NULL::loopscope.summaries, $1::json) ORDER BY id
  ON CONFLICT (id) DO UPDATE SET
    ${[...COLUMNS.values()].map((column) => `${column} = excluded.${column}`).join(', ')}
  WHERE kept.read_ms <= excluded.read_ms`;

const READERS = 'team_id AS "teamId", team_wide AS "teamWide", reader_ids AS "readerIds"';
const UNENDED = `status IN ('QUEUED', 'RUNNING', 'WAITING')`;

const SET_READERS = `
  UPDATE loopscope.summaries kept SET team_wide = readers IS NULL, reader_ids = coalesce(readers, '{}')
  FROM json_to_recordset($1::json) AS run(id uuid, readers uuid[]) WHERE kept.id = run.id
  RETURNING ${READERS}`;

/** A trace's spans stay while any other run is part of it. */
const ERASE = `
  WITH gone AS (DELETE FROM loopscope.summaries WHERE id = ANY($1::uuid[]) RETURNING *),
  erased AS (
    DELETE FROM loopscope.span_packs WHERE trace_id IN (
      SELECT trace_id FROM gone UNION SELECT unnest($2::uuid[]))
    AND NOT EXISTS (SELECT FROM loopscope.summaries other
      WHERE other.trace_id = span_packs.trace_id AND other.id <> ALL($1::uuid[])))
  SELECT ${READERS} FROM gone`;

/** Keeps the summaries in line with agent-loop's runs and the stored spans. */
@Injectable()
export class Summariser implements OnApplicationBootstrap {
  /** The runs that are due, each with its trace if a span has named that. */
  private gathering: { due: Map<string, string | undefined>; done: Promise<void> } | undefined;

  constructor(
    private readonly postgres: Postgres,
    private readonly spans: SpanStore,
    private readonly bus: Bus,
    private readonly chores: Chores,
    @InjectSettings() private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('sweep summaries', SWEEP_MS, () => this.sweep());
  }

  /** For a stored batch. A Round's own spans wait for the end of the run's turn, unless they come after it. */
  async catchUp(notedIds: string[], spans: ServiceSpan[]): Promise<void> {
    const traceOf = new Map<string, string>();
    const runIds = new Set(notedIds);
    for (const span of spans) {
      const runId = textOf(span, spanKeys.runId);
      if (!runId) continue;
      traceOf.set(runId, span.traceId);
      if (kindOf(span) === 'AGENT') runIds.add(runId);
    }
    const isId = (id: string) => idField.safeParse(id).success;
    const late = await this.ended([...traceOf.keys()].filter((id) => !runIds.has(id) && isId(id)));
    const due = [...runIds, ...late].filter(isId);
    if (due.length === 0) return;
    this.gathering ??= this.gather();
    for (const id of due) this.gathering.due.set(id, traceOf.get(id) ?? this.gathering.due.get(id));
    await this.gathering.done;
  }

  async outside(owner: Owner, traceIds: string[]): Promise<void> {
    const readMs = preciseNow();
    const traceOf = await this.spans.read(traceIds);
    await this.save(
      traceIds.flatMap((id) => summariseOutside(owner, id, traceOf(id).spans)),
      readMs,
    );
  }

  private gather() {
    const due = new Map<string, string | undefined>();
    const done = sleep(GATHER_MS).then(async () => {
      this.gathering = undefined;
      const all = [...due];
      while (all.length > 0) await this.summarise(new Map(all.splice(0, BATCH_SIZE)));
    });
    return { due, done };
  }

  private async summarise(due: Map<string, string | undefined>): Promise<void> {
    const readMs = preciseNow();
    const runs = await this.bus.call(getRunDigests, { ids: [...due.keys()] });
    const keptFromMs = daysAgoMs(this.settings.ROOKERY_TRACE_DAYS);
    const { recent = [], expired = [] } = Object.groupBy(runs, ({ endedAt }) =>
      endedAt && Date.parse(endedAt) < keptFromMs ? 'expired' : 'recent',
    );
    const traceOf = await this.spans.read(recent.map(({ traceId }) => traceId));
    await this.save(
      recent.map((run) => summariseRun(run, traceOf(run.traceId).spans)),
      readMs,
    );
    await this.setReaders(expired);
    for (const { id } of runs) due.delete(id);
    if (due.size === 0) return;
    this.tell(await this.postgres.query<Readers>(ERASE, [[...due.keys()], [...due.values()]]));
  }

  /** Their spans have gone, so a new summary would lose their calls, or list them again. */
  private async setReaders(expired: RunDigest[]): Promise<void> {
    if (expired.length === 0) return;
    const rows = expired.map(({ id, readerIds }) => ({ id, readers: readerIds }));
    this.tell(await this.postgres.query<Readers>(SET_READERS, [JSON.stringify(rows)]));
  }

  private async ended(runIds: string[]): Promise<string[]> {
    if (runIds.length === 0) return [];
    const rows = await this.postgres.query<{ id: string }>(
      `SELECT id FROM loopscope.summaries WHERE id = ANY($1::uuid[]) AND NOT ${UNENDED}`,
      [runIds],
    );
    return rows.map(({ id }) => id);
  }

  /** Brings running runs' counts up to date, and mends any whose last word was lost in a crash. */
  private async sweep(): Promise<void> {
    const now = preciseNow();
    const due = await this.postgres.query<{ id: string }>(
      `WITH quiet AS (
         UPDATE loopscope.summaries SET status = 'DONE'
         WHERE ${UNENDED} AND agent_id IS NULL AND read_ms < $2::float8)
       SELECT id FROM loopscope.summaries
       WHERE ${UNENDED} AND agent_id IS NOT NULL
         AND read_ms < CASE WHEN status = 'WAITING' THEN $2::float8 ELSE $1::float8 END
       ORDER BY read_ms LIMIT ${BATCH_SIZE}`,
      [now - SWEEP_MS / 2, now - QUIET_MS],
    );
    await this.catchUp(
      due.map(({ id }) => id),
      [],
    );
  }

  private async save(summaries: Summary[], readMs: number): Promise<void> {
    if (summaries.length === 0) return;
    const rows = summaries.map((summary) => {
      const values = { ...summary, readMs };
      return Object.fromEntries(
        COLUMNS.entries().map(([field, column]) => [column, values[field]]),
      );
    });
    await this.postgres.query(SAVE, [JSON.stringify(rows)]);
    this.tell(summaries);
  }

  private tell(changed: Omit<Readers, 'projectId'>[]): void {
    const keys = changed.flatMap(({ teamId, teamWide, readerIds }) =>
      (teamWide ? ['team'] : ['admins', ...readerIds]).map((reader) => `${teamId}.${reader}`),
    );
    for (const key of new Set(keys)) this.bus.signal(tracesChanged, key, null);
  }
}
