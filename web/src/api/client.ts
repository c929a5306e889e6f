import {
  ApolloClient,
  HttpLink,
  InMemoryCache,
  type OperationVariables,
  type TypedDocumentNode,
} from '@apollo/client';
import { recordEdit } from './edit-history.ts';
import { OfflineError } from './errors.ts';

/** A browser refuses more than 64 KB of requests that may outlive their page. */
const KEEPALIVE_CHARS = 15_000;

export function request(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, init).catch((cause: unknown) => {
    throw new OfflineError('No answer', { cause });
  });
}

export const client = new ApolloClient({
  link: new HttpLink({ uri: '/graphql', fetch: request }),
  cache: new InMemoryCache({ typePolicies: { Viewer: { keyFields: [] } } }),
  // A read that follows a change must not share the answer of one that began before it.
  queryDeduplication: false,
  defaultOptions: { watchQuery: { fetchPolicy: 'cache-and-network' } },
});

function required<Data>({ data }: { data?: Data }): Data {
  if (data === undefined) throw new Error('The server sent no data.');
  return data;
}

/** Reads from the server, past the cache. */
export async function query<Data, Variables extends OperationVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Data> {
  return required(await client.query({ query: document, variables, fetchPolicy: 'no-cache' }));
}

/** Writes, then waits until the named queries that are on show have been read again. */
export async function mutate<Data, Variables extends OperationVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  refetchQueries: ApolloClient.MutateOptions['refetchQueries'] = [],
): Promise<Data> {
  // A hidden page may be closing, which would cancel the request.
  const keepalive = window.document.hidden && JSON.stringify(variables).length < KEEPALIVE_CHARS;
  return required(
    await recordEdit((editId) =>
      client.mutate({
        context: { headers: { 'edit-id': editId }, fetchOptions: { keepalive } },
        mutation: document,
        variables,
        refetchQueries,
        awaitRefetchQueries: true,
      }),
    ),
  );
}
