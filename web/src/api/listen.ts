import { makeVar, type OperationVariables, type TypedDocumentNode } from '@apollo/client';
import { print } from '@apollo/client/utilities';
import { createClient } from 'graphql-ws';
import { Observable, repeat, retry, timer } from 'rxjs';

// The client's own retry would subscribe again unseen, and a listener has to know of a replay.
const socket = createClient({
  url: `${location.origin.replace(/^http/, 'ws')}/graphql`,
  retryAttempts: 0,
});

export const isDisconnected = makeVar(false);
socket.on('connected', () => isDisconnected(false));
socket.on('closed', () => isDisconnected(true));

interface Listener<Data> {
  /** Called each time that the subscription starts afresh. */
  onStart?: () => void;
  onData: (data: Data) => void;
  /** Called each time that it completes or breaks. */
  onEnd?: () => void;
}

/** Keeps a subscription open, through errors and lost connections, until the result is called. */
export function listen<Data, Variables extends OperationVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  { onStart, onData, onEnd }: Listener<Data>,
): () => void {
  const attempt = new Observable<Data>((observer) => {
    const end = (error?: unknown) => {
      if (observer.closed) return;
      onEnd?.();
      if (error) observer.error(error);
      else observer.complete();
    };
    onStart?.();
    return socket.subscribe<Data>(
      { query: print(document), variables },
      {
        next: ({ data, errors }) => (data && !errors ? observer.next(data) : end(errors)),
        error: end,
        complete: end,
      },
    );
  });
  const backOff = (_: unknown, failures: number) => timer(Math.min(500 * failures, 5000));
  const subscription = attempt
    .pipe(retry({ delay: backOff, resetOnSuccess: true }), repeat({ delay: 1000 }))
    .subscribe(onData);
  return () => subscription.unsubscribe();
}
