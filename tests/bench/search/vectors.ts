import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { Postgres } from '#libs/storage';
// The build, because that is what `npm start` runs.
import {
  MAX_EXACT_ROWS,
  VectorStore,
} from '../../../dist/services/memory/src/search/vectors/vector-store.js';
import { figure, inTurn, median, printTable, timeMs } from '../figures.ts';
import { seededRandom } from './client.ts';

const ROWS = 40_000;
const DIMENSIONS = 128;
const CLUSTERS = 200;
const TEAM_SHARES = [0.5, 0.1, 0.01, 0.001];
/** Of the largest team's rows, those that a person may read. */
const READER_SHARES = [1, 0.1, 0.01];

function clusteredVectors(random) {
  const noise = () => Array.from({ length: DIMENSIONS }, () => random() - 0.5);
  const centres = Array.from({ length: CLUSTERS }, noise);
  return () => {
    const centre = centres[Math.floor(random() * CLUSTERS)];
    const vector = noise().map((value, at) => value + centre[at]);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  };
}

async function addTeam(postgres, rows) {
  const [teamId, space] = [randomUUID(), randomUUID()];
  await postgres.query(
    `WITH given AS (SELECT gen_random_uuid() AS key, * FROM json_to_recordset($3::json) AS (number int, readers uuid[], vector real[])),
     team AS (INSERT INTO memory.search_teams (team_id, format, embed_at) VALUES ($1, 0, NULL)),
     documents AS (
       INSERT INTO memory.search_documents (key, team_id, source, id, item_id, team_wide, readers, hash, version)
       SELECT key, $1, 'workspace', key, key, false, readers, '', 1 FROM given),
     passages AS (
       INSERT INTO memory.search_passages (team_id, number, document_key, hash, at, title, text)
       SELECT $1, number, key, key, now(), '', '' FROM given)
     INSERT INTO memory.search_vectors SELECT key, key, $2, vector FROM given`,
    [teamId, space, JSON.stringify(rows)],
  );
  return { space, dimensions: DIMENSIONS };
}

async function measure(store, at, rows, reader, query) {
  const filter = { audience: [reader], kinds: null, withinId: null, since: null };
  const readable = rows.filter(({ readers }) => readers.includes(reader));
  const trials = await inTurn(30, async () => {
    const asked = query();
    const exact = readable
      .map(({ number, vector }) => ({
        number,
        dot: vector.reduce((sum, value, index) => sum + value * asked[index], 0),
      }))
      .toSorted((a, b) => b.dot - a.dot)
      .slice(0, 10);
    let found;
    const ms = await timeMs(
      async () => (found = (await store.nearest(at, asked, filter, 40)).slice(0, 10)),
    );
    return {
      ms,
      recall:
        exact.filter(({ number }) => found.some((each) => each.number === number)).length / 10,
    };
  });
  return {
    'Recall@10': figure(trials.reduce((sum, { recall }) => sum + recall, 0) / trials.length, 3),
    'p50, ms': figure(median(trials.map(({ ms }) => ms)), 1),
  };
}

/** Asks the store itself, and builds the HNSW index whatever pgvector's version, as the data is thrown away. */
export async function vectors({ databaseUrl }) {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  const postgres = new Postgres('memory', pool);
  const store = new VectorStore(postgres, new AbortController(), { DATABASE_URL: databaseUrl });
  const version = await store.install();
  const vector = clusteredVectors(seededRandom(6));
  const people = READER_SHARES.map(() => randomUUID());
  const rest = 1 - TEAM_SHARES.reduce((sum, share) => sum + share);
  const teams = [];
  for (const share of [...TEAM_SHARES, rest]) {
    const rows = Array.from({ length: Math.round(share * ROWS) }, (_, number) => ({
      number,
      readers: people.filter((__, at) => number % (1 / READER_SHARES[at]) === 0),
      vector: vector(),
    }));
    teams.push({ share, rows, at: await addTeam(postgres, rows) });
  }
  await pool.query(
    'ANALYZE memory.search_vectors, memory.search_documents, memory.search_passages',
  );
  const table = [];
  for (const { share, rows, at } of teams.slice(0, -1)) {
    const isLarge = rows.length > MAX_EXACT_ROWS;
    if (isLarge) await store.index(at);
    for (const [person, readable] of READER_SHARES.slice(0, isLarge ? undefined : 1).entries()) {
      table.push({
        "Team's share": `${100 * share}%`,
        Readable: `${100 * readable}%`,
        Index: isLarge ? 'HNSW' : 'none',
        ...(await measure(store, at, rows, people[person], vector)),
      });
    }
  }
  await pool.end();
  printTable(
    `Vector search in ${figure(ROWS)} rows of ${DIMENSIONS} dimensions, pgvector ${version} (target 0.95)`,
    table,
  );
}
