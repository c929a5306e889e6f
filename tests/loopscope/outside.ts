import { randomBytes } from 'node:crypto';

export const hexId = (bytes) => randomBytes(bytes).toString('hex');

/** A span in OTLP's JSON. Its attributes are text or whole numbers. */
export function otlpSpan({ startMs = Date.now(), durationMs = 5, attributes = {}, ...more }) {
  return {
    spanId: hexId(8),
    name: 'step',
    startTimeUnixNano: `${startMs}000000`,
    endTimeUnixNano: `${startMs + durationMs}000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === 'string' ? { stringValue: value } : { intValue: String(value) },
    })),
    ...more,
  };
}

export function otlpRequest(spans, service = 'support-bot') {
  const resource = { attributes: [{ key: 'service.name', value: { stringValue: service } }] };
  return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
}

/** Makes a collector token for the person. `post` sends a body with it, and `send` spans. */
export async function newSender(person, input = {}) {
  const { secret, token } = await person.mutate(
    'createCollectorToken',
    { name: 'Bot', ...input },
    'secret token { id }',
  );
  const url = `${person.url}/v1/traces`;
  const authorization = `Bearer ${secret}`;
  const post = (body, headers = {}) =>
    fetch(url, {
      method: 'POST',
      body,
      headers: { authorization, 'content-type': 'application/json', ...headers },
    });
  return { id: token.id, url, authorization, post, send: (spans) => post(otlpRequest(spans)) };
}
