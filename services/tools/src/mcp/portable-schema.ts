import { z } from 'zod';
import { clip, storable } from '#libs/contracts';

type Schema = Record<string, unknown>;

const MAX_DEPTH = 10;
const MAX_DESCRIPTION_LENGTH = 2000;
const PORTABLE_FIELD = /^[\w.-]{1,64}$/;

const jsonType = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const object = z.record(z.string(), z.unknown());
const ifValid = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);

/** The keywords that every provider takes. A wrong value is dropped, as is any other keyword. */
const keywords = z
  .object({
    type: ifValid(z.union([jsonType.transform((type) => [type]), z.array(jsonType)])),
    description: ifValid(z.string()),
    enum: ifValid(z.array(z.unknown())),
    const: z.unknown().optional(),
    default: z.unknown().optional(),
    anyOf: ifValid(z.array(z.unknown())),
    items: z.unknown().optional(),
    properties: ifValid(object),
    required: ifValid(z.array(z.string())),
  })
  .catch({});

export function portableText(text: string): string {
  return storable(clip(text.trim(), MAX_DESCRIPTION_LENGTH));
}

/**
 * A schema that no provider refuses, whatever the server sent. It may accept more than the
 * original, which the server still checks. `fields` maps each renamed field to its real name.
 */
export async function portableSchema(original: Schema) {
  const { normaliseSchema } = await import('#libs/models');
  const root = keywords.parse(normaliseSchema(original, false));
  const realNames = Object.keys(root.properties ?? {});
  const shown = new Map(
    realNames.map((name, at) => {
      const readable = name.replaceAll(/[^\w.-]/g, '_').slice(0, 50);
      let renamed = `${readable}_${at}`;
      while (realNames.includes(renamed)) renamed += '_';
      return [name, PORTABLE_FIELD.test(name) ? name : renamed];
    }),
  );
  const properties = [...shown].map(([name, as]) => [as, root.properties?.[name]] as const);
  const required = root.required?.map((name) => shown.get(name) ?? name);
  return {
    inputSchema: narrow(
      { type: 'object', properties: Object.fromEntries(properties), required },
      0,
    ),
    fields: [...shown].filter(([name, as]) => name !== as),
  };
}

function narrow(node: unknown, depth: number): Schema {
  if (depth > MAX_DEPTH) return {};
  const given = keywords.parse(node);
  const note = given.default === undefined ? '' : ` Default: ${JSON.stringify(given.default)}`;
  const description = portableText(`${given.description ?? ''}${note}`) || undefined;
  const types = [...new Set(given.type)].filter((type) => type !== 'null');
  const branches = (
    types.length > 1 ? types.map((type) => ({ ...given, type, anyOf: undefined })) : given.anyOf
  )
    ?.filter((branch) => keywords.parse(branch).type?.[0] !== 'null')
    .map((branch) => narrow(branch, depth + 1));
  if (branches && branches.length > 1) return { description, anyOf: branches };
  if (branches?.[0]) return { ...branches[0], ...(description && { description }) };

  const choices = given.enum ?? (given.const === undefined ? [] : [given.const]);
  const words = choices.filter((choice) => typeof choice === 'string' && choice !== '');
  const type = types[0] ?? (given.properties ? 'object' : undefined);
  if (words.length > 0 && words.length === choices.length) {
    return { type: 'string', description, enum: [...new Set(words)] };
  }
  // Gemini takes only words as choices.
  const listed = choices.length > 0 && `${description ?? ''} One of ${JSON.stringify(choices)}`;
  const told = { type, description: listed ? portableText(listed) : description };
  if (type === 'array') return { ...told, items: narrow(given.items, depth + 1) };
  if (type !== 'object' || !given.properties) return told;
  const fields = Object.entries(given.properties);
  const required = fields.map(([name]) => name).filter((name) => given.required?.includes(name));
  return {
    ...told,
    properties: Object.fromEntries(fields.map(([name, of]) => [name, narrow(of, depth + 1)])),
    required: required.length > 0 ? required : undefined,
  };
}
