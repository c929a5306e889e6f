import { Injectable } from '@nestjs/common';
import { type Actor, inboxChanged, type NotificationKind, type RunReport } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { CardReports } from '../card-runs/card-reports.ts';
import { Db, type Tx } from '../db.ts';
import { notify } from '../inbox/notify.ts';
import { tellOwner } from '../schedules/firings.ts';

/** What a run's progress means for its card, and for its person's inbox. Each report may come twice. */
@Injectable()
export class RunReportsService {
  constructor(
    private readonly db: Db,
    private readonly cards: CardReports,
    private readonly bus: Bus,
  ) {}

  async take(actor: Actor, given: RunReport): Promise<null> {
    const { report, card } = await this.cards.take(actor, given);
    await this.db.$transaction((tx) => tell(tx, actor, report, card));
    this.bus.signal(inboxChanged, `${actor.teamId}.${actor.userId}`, null);
    return null;
  }
}

async function tell(tx: Tx, actor: Actor, report: RunReport, card?: { id: string; title: string }) {
  const runId = report.id;
  const key = `${runId}:${report.stepCount}`;
  const overtaken: NotificationKind[] = ['APPROVAL', 'QUESTION', 'FAILURE'];
  await tx.notification.deleteMany({
    where: { runId, key: { not: key }, kind: { in: overtaken } },
  });
  const kind = kindOf(report);
  if (!kind) return;
  // An answer or a question is read from the run, by someone who may still see that.
  const notice = { key, kind, runId, text: report.problem ?? '' };
  const schedule = await tx.schedule.findFirst({ where: { firings: { some: { id: runId } } } });
  if (schedule && report.status !== 'WAITING')
    return tellOwner(tx, schedule, notice, actor.agentId);
  const item = card ? ({ type: 'CARD', id: card.id } as const) : null;
  const title = (card ?? schedule)?.title ?? report.prompt;
  if (card || report.status === 'WAITING') {
    await notify({ tx, actor }, [actor.userId], { ...notice, item, title });
  }
}

function kindOf({ status, question }: RunReport): NotificationKind | undefined {
  if (status === 'WAITING') return question ? 'QUESTION' : 'APPROVAL';
  if (status === 'DONE') return 'RESULT';
  return status === 'FAILED' ? 'FAILURE' : undefined;
}
