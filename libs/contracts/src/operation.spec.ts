import { z } from 'zod';
import { day, id, line } from './fields.ts';
import { parseInput } from './operation.ts';

it.each([
  [line(500), 'x'.repeat(501), 'TOO_LARGE', 'Must have at most 500 characters'],
  [line(500), ' ', 'INVALID', 'Must not be empty'],
  [line(500), undefined, 'INVALID', 'Must be given'],
  [line(500), 7, 'INVALID', 'Expected text'],
  [z.array(id).min(1), [], 'INVALID', 'Must have at least 1 item'],
  [z.int().max(10), 11, 'INVALID', 'Must be at most 10'],
  [z.int(), 1.5, 'INVALID', 'Expected a whole number'],
  [z.number().positive(), 0, 'INVALID', 'Must be more than 0'],
  [z.enum(['LOW', 'HIGH']), 'urgent', 'INVALID', 'Expected one of LOW, HIGH'],
  [z.email(), 'nobody', 'INVALID', 'Expected an email address'],
  [day, 'Friday', 'INVALID', 'Expected a calendar day such as 2027-03-01'],
])('says in a plain sentence what is wrong with a field (%#)', (field, value, code, sentence) => {
  expect(() => parseInput(z.object({ field }), { field: value })).toThrow(
    expect.objectContaining({ code, message: `field: ${sentence}.` }),
  );
});
