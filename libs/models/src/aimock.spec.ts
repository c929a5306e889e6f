import { LLMock } from '@copilotkit/aimock';
import { conversation, modelAt, WIRES } from './rig.spec.support.ts';

// A second reading of each wire format, by other authors than our own fake's.
const mock = new LLMock({ port: 0, chunkSize: 4 });
beforeAll(() => mock.start());
afterEach(() => mock.reset());
afterAll(() => mock.stop());

describe.each(WIRES)('$provider', (endpoint) => {
  const start = () =>
    conversation(
      modelAt(`${mock.url}/${endpoint.provider === 'gemini' ? 'v1beta' : 'v1'}`, endpoint),
    );

  it('calls tools, then answers with reasoning', async () => {
    const toolCalls = ['One', '二'].map((title) => ({
      name: 'card_create',
      arguments: JSON.stringify({ title }),
    }));
    mock.on(
      { hasToolResult: true },
      { content: 'Both cards are made.', reasoning: 'They exist now.' },
    );
    mock.onMessage('Plan', { toolCalls });
    const chat = start();
    expect((await chat.ask('Plan')).calls).toMatchObject(toolCalls);
    expect(await chat.ask()).toMatchObject({
      text: 'Both cards are made.',
      reasoning: 'They exist now.',
      finish: 'stop',
    });
    expect(mock.getLastRequest().body.messages.filter(({ role }) => role === 'tool')).toHaveLength(
      2,
    );
  });

  it('fails on a rate limit', async () => {
    mock.nextRequestError(429, { message: 'Slow down' });
    await expect(start().ask('Plan')).rejects.toMatchObject({ kind: 'rate' });
  });

  it('fails on a stream that is cut', async () => {
    mock.onMessage('Plan', { content: 'word '.repeat(40) }, { truncateAfterChunks: 5, latency: 1 });
    await expect(start().ask('Plan')).rejects.toMatchObject({
      name: 'ModelError',
      retryable: true,
    });
  });
});
