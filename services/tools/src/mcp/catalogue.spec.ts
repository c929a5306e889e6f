import * as fc from 'fast-check';
import { readCatalogue } from './catalogue.ts';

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
