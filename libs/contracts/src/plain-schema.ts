import { z } from 'zod';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The part of JSON Schema that every provider takes. Limits are left to the error messages. */
export type PlainSchema = {
  type?: string;
  description?: string;
  enum?: unknown[];
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  required?: string[];
};

/** Throws for a union, which some providers refuse. One with null stands for its other member. */
export function plainSchemaOf(input: z.ZodType): PlainSchema {
  return simplify(z.toJSONSchema(input, { io: 'input' }));
}

function simplify(schema: JsonSchema | boolean): PlainSchema {
  if (typeof schema === 'boolean') return {};
  const { anyOf, oneOf, items, properties, ...rest } = schema;
  const members = (anyOf ?? oneOf)?.filter((member) => member.type !== 'null') ?? [];
  const types = [rest.type ?? []].flat().filter((type) => type !== 'null');
  if (members.length > 1 || types.length > 1 || Array.isArray(items) || rest.$ref) {
    throw new Error("A tool's input may hold no union, tuple or reference.");
  }
  if (members[0]) return simplify({ ...members[0], ...rest });
  const fields = Object.entries(properties ?? {});
  const plain: PlainSchema = {
    type: types[0],
    description: rest.description,
    enum: rest.const === undefined ? rest.enum : [rest.const],
    items: items ? simplify(items) : undefined,
    properties: properties && Object.fromEntries(fields.map(([name, of]) => [name, simplify(of)])),
    required: rest.required,
  };
  // A keyword with no value would be sent as an empty one, unless the schema had been JSON first.
  return Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined));
}
