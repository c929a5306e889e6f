import { AppError, type KeptReason } from '#libs/contracts';
import { contentsOf, type Locked } from '../changes/containment.ts';
import { settleItem } from '../changes/items.ts';
import type { Work } from '../changes/kind.ts';
import type { Kinds } from '../changes/kinds.ts';
import type { StoredChange } from '../changes/records.ts';
import { changedSince, rewind, type Touch, type Verdict } from './rewind.ts';
import { tornHalves } from './splits.ts';
import { readTouches, type Subject } from './subjects.ts';

/** How one item goes back. It has a `reason` once it is known that it cannot. */
export type Plan = ReturnType<typeof rewind> & {
  target: Locked;
  made: boolean;
  /** Someone else has put it in the trash since. */
  trashedSince: boolean;
  firstSeq: number;
  lastSeq: number;
  reason?: KeptReason;
};

const goesToTrash = ({ patch, target }: Plan) => Boolean(patch.deletedAt) && !target.trashedItself;
const leavesTrash = ({ patch, target }: Plan) => patch.deletedAt === null && target.trashedItself;
const isRefused = (plan: Plan) => plan.reason === 'REFUSED';

/** Reverts a set of changes to locked items, inside one write. */
export class Reverter {
  readonly #now = new Date().toISOString();

  constructor(
    private readonly work: Work,
    private readonly kinds: Kinds,
    private readonly subject: Subject,
  ) {}

  async revert(changes: StoredChange[], targets: Map<string, Locked>): Promise<Plan[]> {
    const touches = await this.#touches([...targets.keys()], changes[0]?.seq ?? 0);
    const plans = [...Map.groupBy(changes, (change) => change.entityId)]
      .flatMap(([id, own]) => {
        const target = targets.get(id);
        return target ? this.#plan(target, own, touches.get(id) ?? []) : [];
      })
      .toSorted((a, b) => b.lastSeq - a.lastSeq);
    await this.work.tx.$executeRaw`SAVEPOINT unreverted`;
    return this.#keepingSplitsWhole(plans);
  }

  /** That one half must stay may show only once the other has gone back. Then it starts again. */
  async #keepingSplitsWhole(plans: Plan[]): Promise<Plan[]> {
    const { tx, log } = this.work;
    const logged = log.records.length;
    const tried = plans.map((plan) => ({ ...plan }));
    await this.#carryOut(tried);
    const torn = tornHalves(this.kinds, tried);
    if (tried.every((plan) => plan.reason || !torn.has(plan.target.id))) return tried;
    await tx.$executeRaw`ROLLBACK TO SAVEPOINT unreverted`;
    log.records.length = logged;
    for (const plan of plans) if (torn.has(plan.target.id)) plan.reason ??= 'CHANGED_SINCE';
    return this.#keepingSplitsWhole(plans);
  }

  async #carryOut(plans: Plan[]): Promise<void> {
    const open = plans.filter((plan) => !plan.reason);
    const holderIds = new Set(open.flatMap(({ target }) => target.containers.map(({ id }) => id)));
    const edited = open.filter((plan) => !leavesTrash(plan) && !goesToTrash(plan));
    // A container's own edit waits, because it can close it to changes, as archiving does.
    const waits = ({ target, patch }: Plan) =>
      holderIds.has(target.id) && !this.kinds.get(target.type).placing.some((f) => f in patch);
    // Places come back before anything returns to them, and go only when everything has left.
    await this.#apply([...open.filter(leavesTrash), ...edited.filter((plan) => !waits(plan))]);
    await this.#trash(open.filter(goesToTrash), plans);
    await this.#apply([...edited.filter(waits), ...open.filter(isRefused)]);
  }

  #touches(ids: string[], afterSeq: number) {
    return readTouches(this.work.tx, this.subject, ids, afterSeq);
  }

  #plan(target: Locked, changes: StoredChange[], touches: Touch[]): Plan {
    const firstSeq = changes[0]?.seq ?? 0;
    const kind = this.kinds.get(target.type);
    const made = changes[0]?.action === 'CREATED';
    const whole = (change: StoredChange): Verdict => ({
      change,
      reverted: Object.keys(change.fields),
      kept: [],
    });
    const { patch, verdicts } = made
      ? { patch: { deletedAt: this.#now }, verdicts: changes.map(whole) }
      : rewind(kind, target.item, changes, touches);
    // The 30 days start now, and an item that is already in the trash keeps its own.
    if (patch.deletedAt) patch.deletedAt = target.item.deletedAt ?? this.#now;
    const since = changedSince(touches, firstSeq);
    const trashedSince = target.trashedItself && since.has('deletedAt');
    const lastSeq = changes.at(-1)?.seq ?? 0;
    const plan = { target, patch, verdicts, made, trashedSince, firstSeq, lastSeq };
    const isAllowed = target.editable || kind.isOwnPart?.(this.work.actor, target.item, patch);
    if (!isAllowed) return { ...plan, reason: 'NOT_ALLOWED' };
    const isEdited = goesToTrash(plan) && since.size > 0;
    return isEdited ? { ...plan, reason: 'CHANGED_SINCE' } : plan;
  }

  /** What was made inside something new stays in it, so that the trash gets one entry for both. */
  async #trash(leaving: Plan[], all: Plan[]): Promise<void> {
    await this.#keepWhatIsUsed(leaving);
    const made = new Map(all.filter((plan) => plan.made).map((plan) => [plan.target.id, plan]));
    const holdersOf = (plan: Plan) =>
      plan.made ? plan.target.containers.flatMap(({ id }) => made.get(id) ?? []) : [];
    const levels = Map.groupBy(leaving, (plan) => holdersOf(plan).length);
    for (const [, level] of [...levels].toSorted(([a], [b]) => a - b)) {
      for (const plan of level) {
        // A project that is kept keeps the columns that it came with.
        const cameWithIt = plan.verdicts[0]?.change.incidental;
        if (cameWithIt) plan.reason ??= holdersOf(plan)[0]?.reason;
      }
      const alone = (plan: Plan) => holdersOf(plan).every((holder) => holder.reason);
      await this.#apply(level.filter((plan) => !plan.reason && alone(plan)));
    }
  }

  /** A container stays while it holds something that others put there, or have changed since. */
  async #keepWhatIsUsed(leaving: Plan[]): Promise<void> {
    if (leaving.length === 0) return;
    const ids = new Set(leaving.map((plan) => plan.target.id));
    const contents = await contentsOf(this.work.tx, this.kinds, [...ids]);
    const inside = Map.groupBy(contents, (content) => content.holderId);
    const earliest = leaving.reduce((seq, plan) => Math.min(seq, plan.firstSeq), Infinity);
    const touches = await this.#touches(
      contents.map(({ id }) => id),
      earliest,
    );
    for (const plan of leaving) {
      const held = new Set([plan.target.id]);
      for (const id of held) for (const content of inside.get(id) ?? []) held.add(content.id);
      const isUsed = (id: string) =>
        plan.made ? !ids.has(id) : changedSince(touches.get(id) ?? [], plan.firstSeq).size > 0;
      if (held.values().some(isUsed)) plan.reason = 'IN_USE';
    }
  }

  /** An item can be refused only because another has yet to move, so it is tried again after the rest. */
  async #apply(plans: Plan[]): Promise<void> {
    for (const plan of plans) {
      const { target, patch, verdicts } = plan;
      const incidental = verdicts.every(({ change }) => change.incidental);
      try {
        const revision = { item: target.item, patch, incidental };
        await settleItem(this.work, this.kinds.get(target.type), revision);
        plan.reason = undefined;
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        plan.reason = error.code === 'FORBIDDEN' ? 'NOT_ALLOWED' : 'REFUSED';
      }
    }
    const refused = plans.filter(isRefused);
    if (refused.length < plans.length) await this.#apply(refused);
  }
}
