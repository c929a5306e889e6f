// The peer, as its makers' docs set it up. It has no API to cross, so it times its own runs.
import { randomUUID } from 'node:crypto';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { ChatOpenAI } from '@langchain/openai';
import { createAgent, tool } from 'langchain';
import pg from 'pg';
import { serve } from './child.ts';

/** As many as Rookery's agent-loop and workspace have between them. */
const CONNECTIONS = 20;
const COLUMN_ID = randomUUID();

let agent;

async function createCard(pool, { projectId, title }) {
  const id = randomUUID();
  const text = 'INSERT INTO langgraph.cards (id, project_id, title) VALUES ($1, $2, $3)';
  await pool.query({ name: 'create_card', text, values: [id, projectId, title] });
  return JSON.stringify({ id, title, columnId: COLUMN_ID });
}

serve({
  async start({ databaseUrl, modelUrl, system, tools }) {
    const pool = new pg.Pool({
      connectionString: databaseUrl,
      max: CONNECTIONS,
      idleTimeoutMillis: 0,
    });
    const checkpointer = new PostgresSaver(pool, undefined, { schema: 'langgraph' });
    await checkpointer.setup();
    await pool.query(
      'CREATE TABLE IF NOT EXISTS langgraph.cards (id uuid PRIMARY KEY, project_id uuid, title text)',
    );
    agent = createAgent({
      // The stream mode makes it stream. `streaming: true` can also download and run a tokenizer.
      model: new ChatOpenAI({
        model: 'fake-1',
        apiKey: 'key',
        configuration: { baseURL: modelUrl },
      }),
      systemPrompt: system,
      // The script calls only card_create. The rest are there to be sent.
      tools: tools.map(({ name, description, inputSchema: schema }) =>
        tool((input) => createCard(pool, input), { name, description, schema }),
      ),
      checkpointer,
    });
  },

  async ask({ text, conversationId = randomUUID() }) {
    const startedMs = performance.now();
    const stream = await agent.stream(
      { messages: [{ role: 'user', content: text }] },
      { configurable: { thread_id: conversationId }, durability: 'sync', streamMode: 'messages' },
    );
    let answer = '';
    for await (const [message] of stream) if (message.type === 'ai') answer += message.text;
    return { conversationId, answer, runMs: performance.now() - startedMs };
  },
});
