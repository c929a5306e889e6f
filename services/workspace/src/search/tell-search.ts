import { searchNotices } from '#libs/contracts';
import type { Bus } from '#libs/runtime';

/** For a change to what search holds of these items that leaves no change record. */
export function tellSearch(bus: Bus, teamId: string, ids: string[]): Promise<void> {
  const entries = ids.map((id) => ({ id, whole: false }));
  return bus.streams.publish(searchNotices, teamId, { teamId, source: 'workspace', entries });
}
