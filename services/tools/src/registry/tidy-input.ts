import { z } from 'zod';
import { AppError, clip } from '#libs/contracts';
import type { PlainSchema } from '#libs/contracts';

/**
 * A model's arguments as it meant them. Many fill every optional field, with null, "" or [] for
 * those that they leave alone, so these are dropped. A field that the tool lacks is refused.
 */
export function tidyInput(schema: PlainSchema, value: unknown, path: PropertyKey[] = []): unknown {
  const { items, properties, required = [] } = schema;
  if (Array.isArray(value)) {
    return items ? value.map((item, at) => tidyInput(items, item, [...path, at])) : value;
  }
  if (!properties || typeof value !== 'object' || value === null) return value;

  const tidied: Record<string, unknown> = {};
  for (const [name, given] of Object.entries(value)) {
    const field = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (!field) {
      const where = z.core.toDotPath([...path, clip(name, 100)]);
      const known = Object.keys(properties).join(', ') || 'none';
      throw new AppError('INVALID', `${where}: No such field. The fields are: ${known}.`);
    }
    if (required.includes(name) || !isBlank(given)) {
      tidied[name] = tidyInput(field, given, [...path, name]);
    }
  }
  return tidied;
}

function isBlank(value: unknown): boolean {
  return value === null || value === '' || (Array.isArray(value) && value.length === 0);
}
