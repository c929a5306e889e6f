import * as fc from 'fast-check';
import { say } from '#libs/fake-model';
import { cardTool, rig } from './rig.spec.support.ts';
import { normaliseSchema } from './tool-schema.ts';

const string = { type: 'string' };
const object = (properties, rest) => ({ type: 'object', properties, ...rest });

it('leaves a plain schema as it is, whatever its properties are called', () => {
  const schema = object(
    { $ref: string, definitions: string, oneOf: { ...string, default: { $id: 1 } } },
    { required: ['$ref'], additionalProperties: false },
  );
  expect(normaliseSchema({ $schema: 'draft', ...schema }, false)).toEqual(schema);
});

it('inlines references, and ends at one that is recursive', () => {
  const node = object({ name: string, next: { $ref: '#/$defs/node' } });
  const schema = object(
    { tree: { $ref: '#/$defs/node', description: 'Root' } },
    { $defs: { node } },
  );
  expect(normaliseSchema(schema, false)).toEqual(
    object({ tree: object({ name: string, next: {} }, { description: 'Root' }) }),
  );
});

it('makes a union or an intersection at the root one object', () => {
  const [a, b] = ['a', 'b'].map((kind) =>
    object({ kind: { const: kind }, [kind]: string }, { required: [kind] }),
  );
  expect(normaliseSchema({ oneOf: [a, b] }, false)).toEqual(
    object({ kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, a: string, b: string }),
  );
  expect(normaliseSchema({ allOf: [a, b] }, false).required.toSorted()).toEqual(['a', 'b']);
});

it('stays small when references multiply', () => {
  const levels = Array.from({ length: 40 }, (_, level) => {
    const next = { $ref: `#/$defs/${level + 1}` };
    return [level, object({ left: next, right: next })];
  });
  const schema = { $ref: '#/$defs/0', $defs: Object.fromEntries(levels) };
  expect(JSON.stringify(normaliseSchema(schema, false)).length).toBeLessThan(100_000);
});

it.each([
  ['kimi', 'kimi'],
  ['openai', 'openai'],
])('makes any schema one that %s takes', async (provider, dialect) => {
  const { fake, chat } = await rig({ provider }, { dialect });
  fake.respond(() => say('Fine'));
  const depthIdentifier = fc.createDepthIdentifier();
  const { schema } = fc.letrec((tie) => {
    const child = fc.oneof(
      { maxDepth: 2, depthIdentifier },
      fc.constantFrom(true, {}, string),
      tie('schema'),
    );
    const list = fc.array(child, { minLength: 1, maxLength: 2 });
    const fields = {
      type: fc.constantFrom('object', 'array', 'string', ['array', 'null']),
      description: fc.constant('Text'),
      properties: fc.dictionary(fc.constantFrom('a', 'b'), child),
      required: fc.constantFrom(true, ['a'], ['missing']),
      items: fc.oneof(child, list),
      enum: fc.constantFrom(['a'], [null]),
      exclusiveMinimum: fc.constant(true),
      $ref: fc.constantFrom('#', '#/properties/a', '#/missing', 'other.json'),
      anyOf: list,
      oneOf: list,
      allOf: list,
    };
    const keys = fc.subarray(Object.keys(fields), { maxLength: 5 });
    return {
      schema: keys.chain((chosen) =>
        fc.record(Object.fromEntries(chosen.map((key) => [key, fields[key]]))),
      ),
    };
  });
  const property = fc.property(schema, async (inputSchema) => {
    Object.assign(chat, { tools: [{ ...cardTool, inputSchema }], messages: [] });
    await chat.ask('Hi');
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});
