import { Injectable } from '@nestjs/common';
import { type Call, MODEL_TEST_TIMEOUT_MS, type Output, type testModel } from '#libs/contracts';
import {
  createChatModel,
  type ModelEndpoint,
  ModelError,
  type ModelRequest,
  problemCodeOf,
} from '#libs/models';
import { Outbound } from '#libs/outbound';
import { KeyVault } from '#libs/secrets';
import { applyChanges, type Connection, toEndpoint } from './connection.ts';
import { Shelves } from './shelves.ts';

const request: ModelRequest = {
  system: '',
  tools: [],
  messages: [{ role: 'user', text: 'Reply with the word OK.' }],
  cacheKey: 'connection-test',
};

@Injectable()
export class ModelTester {
  constructor(
    private readonly shelves: Shelves,
    private readonly vault: KeyVault,
    private readonly outbound: Outbound,
  ) {}

  async test(call: Call<typeof testModel>): Promise<Output<typeof testModel>> {
    const endpoint = toEndpoint(await this.connectionOf(call), this.vault);
    const startedMs = performance.now();
    const failure = await this.ask(endpoint);
    return {
      ok: !failure,
      problem: failure?.message ?? null,
      problemCode: failure && problemCodeOf(failure),
      durationMs: performance.now() - startedMs,
    };
  }

  private async connectionOf({ actor, input }: Call<typeof testModel>): Promise<Connection> {
    const { id, ...changes } = input;
    const shelf = await this.shelves.of(actor);
    if (id && Object.keys(changes).length === 0) return shelf.get(id);
    if (!id) shelf.requireManager('PERSON');
    const stored = id ? shelf.getEditable(id) : null;
    return applyChanges(stored, changes, { ...shelf.standing, vault: this.vault });
  }

  private async ask(endpoint: ModelEndpoint): Promise<ModelError | null> {
    const signal = AbortSignal.timeout(MODEL_TEST_TIMEOUT_MS);
    try {
      await createChatModel(endpoint, this.outbound).reply(request, { signal });
      return null;
    } catch (error) {
      if (error instanceof ModelError) return error;
      if (!signal.aborted) throw error;
      const seconds = MODEL_TEST_TIMEOUT_MS / 1000;
      return new ModelError('unreachable', `The model did not answer within ${seconds} seconds.`);
    }
  }
}
