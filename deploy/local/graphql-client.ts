import { z } from 'zod';
import { SetupError } from '#libs/programs';

const TIMEOUT_MS = 30_000;

const reply = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).optional(),
});

export type Request = <T>(data: z.ZodType<T>, query: string, variables?: object) => Promise<T>;

/** Calls the Rookery at this address, as the holder of the token if there is one. */
export function graphqlClient(url: string, token?: string): Request {
  return async (data, query, variables) => {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(token ? { authorization: `Bearer ${token}` } : {}),
      },
      body: JSON.stringify({ query, variables }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = reply.parse(await response.json());
    if (body.errors) throw new SetupError(body.errors.map((error) => error.message).join('; '));
    return data.parse(body.data);
  };
}
