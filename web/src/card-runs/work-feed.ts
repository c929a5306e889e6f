import {
  concatMap,
  EMPTY,
  from,
  Observable,
  catchError,
  ReplaySubject,
  share,
  throttleTime,
  timer,
} from 'rxjs';
import { query } from '../api/client.ts';
import { listen } from '../api/listen.ts';
import {
  AgentWorkChangedDocument,
  BoardWorkDocument,
  type BoardWorkQuery,
} from '../generated/graphql.ts';

const READ_EVERY_MS = 200;
/** Cards come and go as a board scrolls. */
const LINGER_MS = 2000;

const feeds = new Map<string, Observable<BoardWorkQuery>>();

/** A project's agent work, read again at each change. All of its cards share one subscription. */
export function workFeed(projectId: string): Observable<BoardWorkQuery> {
  const feed =
    feeds.get(projectId) ??
    new Observable<void>((changes) =>
      listen(AgentWorkChangedDocument, { projectId }, { onData: () => changes.next() }),
    ).pipe(
      throttleTime(READ_EVERY_MS, undefined, { trailing: true }),
      // The board says why it cannot be read, and the next change tries again.
      concatMap(() => from(query(BoardWorkDocument, { projectId })).pipe(catchError(() => EMPTY))),
      share({ connector: () => new ReplaySubject(1), resetOnRefCountZero: () => timer(LINGER_MS) }),
    );
  feeds.set(projectId, feed);
  return feed;
}
