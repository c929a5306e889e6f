import type { ScheduleFragment } from '../generated/graphql.ts';
import { Badge } from '../ui/marks.tsx';
import { t } from './strings.ts';
import { timeInWords } from './words.ts';

/** Its next `count` times, or why it has none. */
export function NextTimes({
  schedule: { paused, nextTimes },
  count,
}: {
  schedule: ScheduleFragment;
  count: number;
}) {
  if (paused) return <Badge tone="warning">{t('paused')}</Badge>;
  if (nextTimes.length === 0) return <Badge>{t('over')}</Badge>;
  return nextTimes.slice(0, count).map((time) => (
    <time key={time} dateTime={time} className="block shrink-0">
      {timeInWords(time)}
    </time>
  ));
}
