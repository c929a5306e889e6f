import * as fc from 'fast-check';
import { addressesIn } from './addresses.ts';
import { readCatalogue } from './catalogue.ts';
import { redactorOf } from './secrets.ts';

const KEYWORDS = ['type', 'description', 'enum', 'anyOf', 'items', 'properties', 'required'];
const OTHERS = ['$ref', '$defs', 'allOf', 'oneOf', 'const', 'default', 'pattern', 'a', '', 'a b'];
const word = fc.constantFrom('object', 'array', 'string', 'null', 'float', '#', '#/$defs/a', 'a');

const { schema } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 6 }, word, fc.jsonValue({ maxDepth: 1 }), tie('schema'), tie('list')),
  list: fc.array(tie('value'), { maxLength: 3 }),
  schema: fc.dictionary(fc.constantFrom(...KEYWORDS, ...OTHERS), tie('value'), { maxKeys: 6 }),
}));

function faultsIn(node) {
  const { type, anyOf = [], items, properties = {}, required = [] } = node;
  return [
    ...Object.keys(node).filter((key) => !KEYWORDS.includes(key)),
    ...required.filter((name) => !Object.hasOwn(properties, name)),
    ...(type === 'array' && !items ? ['no items'] : []),
    ...(type && anyOf.length > 0 ? ['a type beside anyOf'] : []),
    ...[...anyOf, ...Object.values(properties), ...(items ? [items] : [])].flatMap(faultsIn),
  ];
}

it('gives every tool a name and a schema that providers take, whatever the server lists', async () => {
  const inputSchema = fc.record({ properties: schema, $defs: schema });
  const tool = fc.record({ name: fc.string({ unit: 'grapheme', minLength: 1 }), inputSchema });
  const listed = fc.uniqueArray(tool, { selector: ({ name }) => name, maxLength: 3 });
  await fc.assert(
    fc.property(listed, async (given) => {
      const { tools, skipped } = await readCatalogue('ref', JSON.parse(JSON.stringify(given)));
      expect(skipped).toEqual([]);
      for (const { toolName, inputSchema: offered } of tools) {
        expect(toolName).toMatch(/^mcp_ref_[\w-]{1,56}$/);
        expect(offered.type).toBe('object');
        expect(Object.keys(offered.properties).join(' ')).toMatch(/^([\w.-]{1,64}( |$))*$/);
        expect(faultsIn(offered)).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});

it.each([
  ['Read https://a.example/p?q=1, then stop.', ['https://a.example/p?q=1']],
  ['请看https://a.example/p', ['https://a.example/p']],
  ['[it](https://a.example/p)', ['https://a.example/p']],
  ['https://a.example/?q=two words', ['https://a.example/?q=two%20words']],
  ['data.example.com/?q=1', ['http://data.example.com/?q=1']],
  ['See example.org and 192.0.2.1:81/a.', ['http://example.org/', 'http://192.0.2.1:81/a']],
  ['Edit /workspace/README.md, main.py and notes.txt for v1.2, e.g. today', []],
])('finds the addresses in the argument %s', async (text, addresses) => {
  expect(await addressesIn({ list: [text], count: 1 })).toEqual(addresses);
});

it('hides every setting but those that are plainly no secret', () => {
  const plain = {
    DATA_DIR: '/workspace/data',
    AWS_REGION: 'eu-west-1',
    'X-Api-Version': '2026-07',
  };
  const hidden = {
    UNKNOWN: 'hunter-two',
    SECRET_PATH: '/open/sesame',
    HOOK_PATH: '/T01/a1b2c3d4e5f6g7h8i9j0',
    DB_PATH: 'postgres://me:pw@db/main',
  };
  const query = '?tools=web_search&k=short-key';
  const redact = redactorOf({ query, values: { ...plain, ...hidden } });
  expect(Object.values(plain).map(redact)).toEqual(Object.values(plain));
  expect(Object.values(hidden).map(redact)).toEqual(Array(4).fill('[secret]'));
  expect(redact(query)).toBe('?tools=web_search&k=[secret]');
});
