import { hash } from 'node:crypto';

const PORTABLE_NAME = /^[a-zA-Z][\w-]{0,63}$/;
const PORTABLE_ID = /^[\w-]{1,40}$/;

/** A tool name that every provider takes. Different names stay different. */
export function portableName(name: string): string {
  if (PORTABLE_NAME.test(name)) return name;
  const readable = name.replace(/[^\w-]/g, '_').slice(0, 50);
  return `tool_${readable}_${hash('sha256', name).slice(0, 8)}`;
}

/** A call id that the provider takes and `taken` lacks; the same for the same arguments. */
export function portableId(id: string, taken: Set<string>, pattern = PORTABLE_ID): string {
  if (pattern.test(id) && !taken.has(id)) return id;
  return `call_${hash('sha256', `${taken.size} ${id}`).slice(0, 24)}`;
}
