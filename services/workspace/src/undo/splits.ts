import type { Kinds } from '../changes/kinds.ts';
import type { Plan } from './reverter.ts';

/** The ids of the halves of every split that would go back only in part. */
export function tornHalves(kinds: Kinds, plans: Plan[]): Set<string> {
  const byId = new Map(plans.map((plan) => [plan.target.id, plan]));
  const partners = new Map<string, string[]>();
  const torn = new Set<string>();
  for (const cut of plans) {
    const { split } = kinds.get(cut.target.type);
    const origin = byId.get(split?.originOf(cut.target.item) ?? '');
    if (!split || !origin || !(cut.made || cut.patch.deletedAt === null)) continue;
    const isCut = (field: string) => split.fields.includes(field);
    if (!origin.verdicts.some(({ change }) => Object.keys(change.fields).some(isCut))) continue;
    const stays = (plan: Plan) =>
      plan.reason || plan.trashedSince || plan.verdicts.some(({ kept }) => kept.some(isCut));
    for (const [one, other] of [
      [cut, origin],
      [origin, cut],
    ] as const) {
      partners.set(one.target.id, [...(partners.get(one.target.id) ?? []), other.target.id]);
      if (stays(one)) torn.add(one.target.id);
    }
  }
  for (const id of torn) for (const partner of partners.get(id) ?? []) torn.add(partner);
  return torn;
}
