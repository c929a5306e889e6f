import ICAL from 'ical.js';
import { z } from 'zod';

export type Property = { params: Record<string, unknown>; value: string };

/** A BEGIN to END block, whose names are in lower case. */
export type Component = {
  name: string;
  properties: Map<string, Property[]>;
  children: Component[];
  /** The names of its lines that could not be read. */
  broken: string[];
  closed: boolean;
};

const MAX_DEPTH = 10;
const UNNESTED = new Set(['vevent', 'vtodo', 'vjournal', 'vfreebusy', 'vtimezone']);

/** Only text is decoded: ical.js would cut a malformed date to shape instead of refusing it. */
const textOnly = {
  ...ICAL.design.icalendar,
  value: z.object({ text: z.unknown() }).parse(ICAL.design.icalendar.value),
};

const jCalProperty = z.tuple(
  [z.string(), z.record(z.string(), z.unknown()), z.string()],
  z.unknown(),
);

const newComponent = (name: string): Component => ({
  name,
  properties: new Map(),
  children: [],
  broken: [],
  closed: false,
});

function addLine(component: Component, line: string): void {
  try {
    const [name, params, , ...values] = jCalProperty.parse(ICAL.parse.property(line, textOnly));
    const properties = component.properties.get(name) ?? [];
    for (const value of values) properties.push({ params, value: String(value) });
    component.properties.set(name, properties);
  } catch {
    component.broken.push(/^[\w-]*/.exec(line)?.[0].toLowerCase() ?? '');
  }
}

/**
 * Builds a file's calendars from its unfolded lines. `ICAL.parse` gives up on the whole file at the
 * first bad line, so it is given one line at a time.
 */
export class ComponentReader {
  readonly calendars: Component[] = [];
  readonly #open: Component[] = [];

  read(line: string): void {
    const [, edge, name] = /^(begin|end): *([\w-]+)\s*$/i.exec(line) ?? [];
    const current = this.#open.at(-1);
    if (edge && name) {
      if (edge.toLowerCase() === 'begin') this.#begin(name.toLowerCase());
      else this.#end(name.toLowerCase());
    } else if (current && line.trim()) {
      addLine(current, line);
    }
  }

  #begin(name: string): void {
    const component = newComponent(name);
    if (name === 'vcalendar') {
      this.calendars.push(component);
      this.#open.splice(0, Infinity, component);
      return;
    }
    if (this.#open.length === 0) this.#begin('vcalendar');
    // A block that lost its END must not swallow those after it.
    this.#open.splice(UNNESTED.has(name) ? 1 : MAX_DEPTH);
    this.#open.at(-1)?.children.push(component);
    this.#open.push(component);
  }

  #end(name: string): void {
    const depth = this.#open.findLastIndex((component) => component.name === name);
    const [ended] = depth < 0 ? [] : this.#open.splice(depth);
    if (ended) ended.closed = true;
  }
}

export const allOf = (component: Component, name: string) => component.properties.get(name) ?? [];

export const valueOf = (component: Component, name: string) =>
  allOf(component, name)[0]?.value.trim() ?? '';

export function paramOf({ params }: Property, name: string): string {
  const value = params[name];
  return typeof value === 'string' ? value : '';
}
