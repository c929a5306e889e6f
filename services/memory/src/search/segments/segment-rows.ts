import { newId, type RawSql } from '#libs/storage';
import type { NewSegment } from './segment.ts';

/** `dead` are those of its passages that died while it was being made. */
export async function insertSegment(
  tx: RawSql,
  teamId: string,
  { places, facts, blocks }: NewSegment,
  dead: number[] = [],
): Promise<void> {
  if (facts.count === 0) return;
  const head = JSON.stringify({
    places,
    firstTerms: blocks.map(({ terms }) => terms.split(' ', 1)[0]),
  });
  const sizeBytes = blocks.reduce(
    (sum, block) => sum + block.terms.length + block.postings.length,
    facts.bytes.length,
  );
  await tx.$executeRaw`
    WITH segment AS (
      INSERT INTO memory.search_segments (id, team_id, first, last, count, size_bytes, dead, head, facts)
      VALUES (${newId()}::uuid, ${teamId}::uuid, ${facts.numbers[0]}, ${facts.numbers.at(-1)},
        ${facts.count}, ${sizeBytes}, ${dead}::int[], ${head}, ${facts.bytes})
      RETURNING id)
    INSERT INTO memory.search_blocks (segment_id, number, terms, postings)
    SELECT segment.id, number - 1, terms, postings FROM segment,
      unnest(${blocks.map((block) => block.terms)}::text[], ${blocks.map((block) => block.postings)}::bytea[])
      WITH ORDINALITY AS given(terms, postings, number)`;
}
