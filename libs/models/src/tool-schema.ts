import { isList, isObject, type JsonObject } from './json.ts';

// Past either limit a schema accepts anything. The tool still checks its real input.
const MAX_DEPTH = 24;
const MAX_INLINED_REFS = 500;

const DROPPED = new Set(['$schema', '$id', '$comment', '$defs', 'definitions', 'discriminator']);
const ONE_SCHEMA = new Set(['items', 'additionalProperties', 'not', 'propertyNames', 'contains']);
const SCHEMA_MAPS = new Set(['properties', 'patternProperties']);
const SCHEMA_LISTS = new Set(['anyOf', 'prefixItems']);
const ANY_TYPE = [
  ...['string', 'number', 'boolean', 'object'].map((type) => ({ type })),
  { type: 'array', items: { type: 'string' } },
];

type Walk = { root: JsonObject; typed: boolean; refsLeft: number; openRefs: Set<string> };

/**
 * Rewrites a JSON Schema into the subset that every provider takes, since one refused tool fails
 * the whole request. It may accept more than the original. With `typed`, all parts state a type.
 */
export function normaliseSchema(schema: JsonObject, typed: boolean): JsonObject {
  const walk = { root: schema, typed, refsLeft: MAX_INLINED_REFS, openRefs: new Set(['#']) };
  const { anyOf, enum: _values, not: _excluded, ...root } = rewrite(schema, walk, 0);
  const branches = isList(anyOf) ? anyOf.filter(isObject) : [];
  return { ...root, type: 'object', properties: unitedProperties([root, ...branches]) };
}

function rewrite(node: unknown, walk: Walk, depth: number): JsonObject {
  if (!isObject(node) || depth > MAX_DEPTH) return withType({}, walk);
  const opened: string[] = [];
  const flat = modernise(flatten(node, walk, opened, depth));
  const child = (value: unknown) => rewrite(value, walk, depth + 1);
  const entries = Object.entries(flat)
    .filter(([key]) => !DROPPED.has(key))
    .map(([key, value]): [string, unknown] => {
      if (SCHEMA_LISTS.has(key) && isList(value)) return [key, value.map(child)];
      if (!isObject(value)) return [key, value];
      if (ONE_SCHEMA.has(key)) return [key, child(value)];
      if (!SCHEMA_MAPS.has(key)) return [key, value];
      return [
        key,
        Object.fromEntries(Object.entries(value).map(([name, it]) => [name, child(it)])),
      ];
    });
  for (const ref of opened) walk.openRefs.delete(ref);
  return withType(Object.fromEntries(entries), walk);
}

/** Folds `$ref` and `allOf` into the node, noting in `opened` the references that it entered. */
function flatten(node: JsonObject, walk: Walk, opened: string[], depth: number): JsonObject {
  const { $ref, allOf, ...own } = node;
  if (depth > MAX_DEPTH) return own;
  const parts: unknown[] = isList(allOf) ? [...allOf] : [];
  if (typeof $ref === 'string' && !walk.openRefs.has($ref) && walk.refsLeft-- > 0) {
    walk.openRefs.add($ref);
    opened.push($ref);
    parts.push(resolve($ref, walk.root));
  }
  return parts
    .filter(isObject)
    .reduce((merged, part) => merge(flatten(part, walk, opened, depth + 1), merged), own);
}

function resolve(ref: string, root: JsonObject): unknown {
  if (!ref.startsWith('#/')) return undefined;
  const steps = ref.slice(2).split('/');
  return steps.reduce<unknown>((node, step) => {
    const name = step.replaceAll('~1', '/').replaceAll('~0', '~');
    if (isList(node)) return node[Number(name)];
    return isObject(node) && Object.hasOwn(node, name) ? node[name] : undefined;
  }, root);
}

function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = { ...base, ...over };
  if (isObject(base.properties) && isObject(over.properties)) {
    merged.properties = { ...base.properties, ...over.properties };
  }
  if (isList(base.required) && isList(over.required)) {
    merged.required = [...new Set([...base.required, ...over.required])];
  }
  return merged;
}

/** Replaces the forms of older drafts, and those that some provider refuses. */
function modernise({ oneOf, ...node }: JsonObject): JsonObject {
  if (oneOf) node.anyOf ??= oneOf;
  if (isList(node.items)) [node.prefixItems, node.items] = [node.items, {}];
  if (typeof node.exclusiveMinimum === 'boolean') delete node.exclusiveMinimum;
  if (typeof node.exclusiveMaximum === 'boolean') delete node.exclusiveMaximum;
  const needsItems = 'items' in node || [node.type].flat().includes('array');
  if (needsItems && !isObject(node.items)) node.items = {};
  const { properties, required, type, anyOf } = node;
  if (isList(required) && isObject(properties)) {
    node.required = required.filter((name) => Object.hasOwn(properties, String(name)));
  } else delete node.required;
  if (!isList(anyOf) || !type) return node;
  // A type may not stand beside `anyOf`, so it moves into the branches, unless they only refine it.
  if (isObject(properties) && !anyOf.some(addsFields)) delete node.anyOf;
  else {
    node.anyOf = anyOf.filter(isObject).map((branch) => ({ type, ...branch }));
    delete node.type;
  }
  return node;
}

function addsFields(branch: unknown): boolean {
  return isObject(branch) && ('properties' in branch || '$ref' in branch);
}

function withType(node: JsonObject, { typed }: Walk): JsonObject {
  if (!typed || node.type || node.anyOf) return node;
  if (node.properties) return { type: 'object', ...node };
  if (node.items) return { type: 'array', ...node };
  const sample: unknown = isList(node.enum) ? node.enum[0] : node.const;
  const known = ['string', 'number', 'boolean'].includes(typeof sample);
  return known ? { type: typeof sample, ...node } : { ...node, anyOf: ANY_TYPE };
}

/** The root must be a plain object, so a union there becomes one that has every branch's fields. */
function unitedProperties(branches: JsonObject[]): JsonObject {
  const fields = branches.flatMap(({ properties }) =>
    isObject(properties) ? Object.entries(properties) : [],
  );
  const united = [...Map.groupBy(fields, ([name]) => name)].map(
    ([name, found]): [string, unknown] => {
      if (found.length === 1) return [name, found[0]?.[1]];
      const forms = [...new Map(found.map(([, form]) => [JSON.stringify(form), form])).values()];
      return [name, forms.length === 1 ? forms[0] : { anyOf: forms }];
    },
  );
  return Object.fromEntries(united);
}
