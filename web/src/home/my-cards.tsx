import { Link } from '@tanstack/react-router';
import { DueBadge, PriorityMark } from '../board/card-marks.tsx';
import { inDays } from '../board/board-view.ts';
import { query } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import { MyCardsDocument } from '../generated/graphql.ts';
import { usePages } from '../live/use-load.ts';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

async function readMyCards(after: string | null) {
  return (await query(MyCardsDocument, { dueTo: inDays(6), after })).cards;
}

/** The viewer's open cards that are overdue, or due within a week. */
export function MyCards() {
  const result = usePages('cards', readMyCards);
  const more = result.data?.hasMore && (
    <Button variant="ghost" onClick={result.showMore}>
      {common('showMore')}
    </Button>
  );
  return (
    <Section title={t('myCards')} action={more}>
      <Loaded result={result}>
        {({ nodes }) => (
          <Rows empty={t('noCardsDue')}>
            {nodes.map(({ id, key, title, priority, dueOn, project }) => (
              <Link
                key={id}
                to="/projects/$projectId"
                params={{ projectId: project.id }}
                search={{ card: id }}
                className="row px-4 hover:bg-hover"
              >
                <span className="min-w-12 shrink-0 text-xs text-muted tabular-nums">{key}</span>
                <span className="flex-1 truncate font-medium">{title}</span>
                {priority && <PriorityMark priority={priority} />}
                <span className="max-w-40 truncate text-xs text-muted max-md:hidden">
                  {project.name}
                </span>
                {dueOn && <DueBadge dueOn={dueOn} isDone={false} />}
              </Link>
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
