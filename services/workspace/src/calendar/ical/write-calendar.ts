import { setImmediate as giveWay } from 'node:timers/promises';
import ICAL from 'ical.js';
import type { User } from '#libs/contracts';
import type { EventRow } from '../kinds.ts';
import { spanOf } from '../occurrences.ts';
import { type Details, repeats, type Series, type Timing, zoneOf } from '../series.ts';
import { DAY, END_OF_TIME, isDay, stampText, wallOf } from '../time/wall.ts';
import { changeBetween, namedZone, type Observance, utc } from '../time/zones.ts';

/** How far ahead a VTIMEZONE lists its changes, for programs that do not know the zone by name. */
const YEARS_AHEAD = 20;
const EVENTS_AT_A_TIME = 200;

/** With no known properties, the stringifier adds no VALUE parameter of its own. */
const design = { ...ICAL.design.icalendar, property: {} };

type Line = [name: string, params: Record<string, string>, type: string, value: string];
type Block = [name: string, lines: Line[], children: Block[]];

/** A line whose value is already in iCalendar's form. */
const raw = (name: string, value: string, params = {}): Line => [name, params, 'unknown', value];

function text(name: string, value: string): Line[] {
  const printable = value.replaceAll(/\r\n?/g, '\n').replaceAll(/[^\P{Cc}\n\t]/gu, '');
  return value ? [raw(name, ICAL.stringify.value(printable, 'text', design, false))] : [];
}

const local = (wall: number) => stampText({ wall, form: 'local' });
const inUtc = (wall: number) => stampText({ wall, form: 'utc' });

/** A start or key. Only a series needs its zone: a single time is plainer in UTC. */
function time(name: string, value: string, series: Series): Line {
  if (isDay(value)) return raw(name, value.replaceAll('-', ''), { value: 'DATE' });
  if (!value.endsWith('Z') && needsZone(series))
    return raw(name, local(wallOf(value)), { tzid: series.timeZone });
  return raw(name, inUtc(spanOf({ ...series, start: value }, zoneOf(series), utc).from));
}

const needsZone = (series: Series) =>
  repeats(series) && !isDay(series.start) && series.timeZone !== 'UTC';
const durationText = ({ duration }: Timing) => `P${duration.days}DT${duration.seconds}S`;

function timing(when: Timing, series: Series): Line[] {
  const { to, days } = spanOf(when, zoneOf(series), utc);
  const start = time('dtstart', when.start, series);
  if (days)
    return [
      start,
      raw('dtend', stampText({ wall: Math.min(days.to, END_OF_TIME), form: 'day' }), {
        value: 'DATE',
      }),
    ];
  if (when.duration.days > 0) return [start, raw('duration', durationText(when))];
  return when.duration.seconds > 0 ? [start, raw('dtend', inUtc(to))] : [start];
}

function extra(when: Timing, series: Series): Line {
  const [name, params, type, value] = time('rdate', when.start, series);
  const usual = isDay(when.start) || durationText(when) === durationText(series);
  return usual
    ? [name, params, type, value]
    : raw(name, `${value}/${durationText(when)}`, { ...params, value: 'PERIOD' });
}

function attendees(event: EventRow, people: Map<string, User>): Line[] {
  const attendee = (address: string, params: object) =>
    raw('attendee', `mailto:${address.replaceAll(/\s/g, '')}`, params);
  const members = event.attendeeIds
    .flatMap((id) => people.get(id) ?? [])
    .map(({ id, name, email }) =>
      attendee(email, { cn: name, partstat: event.replies[id] ?? 'NEEDS-ACTION' }),
    );
  const guests = event.guests.map((guest) => {
    const [, cn, address = guest] = /^(.*) <(.*)>$/s.exec(guest) ?? [];
    return attendee(address, cn ? { cn } : {});
  });
  return [...members, ...guests];
}

function eventBlocks(event: EventRow, people: Map<string, User>, stamp: string): Block[] {
  const trigger = raw('trigger', `-PT${event.reminderMinutes}M`);
  const block = (shown: Timing & Details, lines: Line[]): Block => [
    'vevent',
    [
      ...text('uid', event.uid),
      raw('dtstamp', stamp),
      raw('sequence', String(event.version - 1)),
      ...timing(shown, event),
      ...lines,
      ...text('summary', shown.title),
      ...text('description', shown.description),
      ...text('location', shown.location),
      raw('transp', shown.busy ? 'OPAQUE' : 'TRANSPARENT'),
      ...attendees(event, people),
    ],
    event.reminderMinutes === null
      ? []
      : [['valarm', [raw('action', 'DISPLAY'), ...text('description', shown.title), trigger], []]],
  ];
  const exceptions = Object.entries(event.exceptions);
  return [
    block(event, [
      ...(event.rule ? [raw('rrule', event.rule)] : []),
      ...event.extras.map((when) => extra(when, event)),
      ...exceptions.flatMap(([key, override]) => (override ? [] : [time('exdate', key, event)])),
    ]),
    ...exceptions.flatMap(([key, override]) =>
      override ? [block({ ...event, ...override }, [time('recurrence-id', key, event)])] : [],
    ),
  ];
}

/** The changes of a zone of the database since an instant, grouped by the offsets that they join. */
function observancesSince(timeZone: string, since: number): Observance[] {
  const zone = namedZone(timeZone);
  const first = { starts: [since], rule: null, offsetFrom: zone(since), offsetTo: zone(since) };
  const byOffsets = new Map<string, Observance>([['first', first]]);
  const step = 14 * DAY;
  for (let at = since; at < Date.now() + YEARS_AHEAD * 365 * DAY; at += step) {
    const [offsetFrom, offsetTo] = [zone(at), zone(at + step)];
    if (offsetFrom === offsetTo) continue;
    const key = `${offsetFrom} ${offsetTo}`;
    const observance = byOffsets.get(key) ?? { starts: [], rule: null, offsetFrom, offsetTo };
    observance.starts.push(changeBetween(zone, at, at + step) + offsetFrom);
    byOffsets.set(key, observance);
  }
  return [...byOffsets.values()];
}

function offsetText(offset: number): string {
  const clock = local(Math.abs(offset)).slice(9);
  return (offset < 0 ? '-' : '+') + clock.replace(/00$/, '');
}

function zoneBlock(timeZone: string, users: Series[]): Block {
  const earliest = users.reduce((least, { start }) => Math.min(least, wallOf(start)), Date.now());
  const since = Math.max(0, earliest - 366 * DAY);
  const observances = users[0]?.zoneRules ?? observancesSince(timeZone, since - (since % DAY));
  const parts = observances.map(
    ({ starts: [first = 0, ...later], rule, offsetFrom, offsetTo }): Block => [
      offsetTo > offsetFrom ? 'daylight' : 'standard',
      [
        raw('dtstart', local(first)),
        raw('tzoffsetfrom', offsetText(offsetFrom)),
        raw('tzoffsetto', offsetText(offsetTo)),
        ...(rule ? [raw('rrule', rule)] : later.length > 0 ? [raw('rdate', local(first))] : []),
        ...later.map((wall) => raw('rdate', local(wall))),
      ],
      [],
    ],
  );
  return ['vtimezone', text('tzid', timeZone), parts];
}

// ical.js does not count the space that starts a continued line, and RFC 5545 allows 75 bytes with it.
ICAL.foldLength = 74;

const writeLine = (line: Line) => ICAL.stringify.property(line, design, false);

function write([name, lines, children]: Block): string {
  const edge = name.toUpperCase();
  return [`BEGIN:${edge}`, ...lines.map(writeLine), ...children.map(write), `END:${edge}`].join(
    '\r\n',
  );
}

export async function writeCalendar(
  name: string,
  events: EventRow[],
  users: User[],
): Promise<string> {
  const people = new Map(users.map((user) => [user.id, user]));
  const stamp = inUtc(Date.now());
  const zones = Map.groupBy(events.filter(needsZone), ({ timeZone }) => timeZone);
  const head = [
    raw('version', '2.0'),
    raw('prodid', '-//Rookery//Calendar//EN'),
    ...text('x-wr-calname', name),
  ];
  const written = ['BEGIN:VCALENDAR', ...head.map(writeLine)];
  for (const [timeZone, series] of zones) {
    await giveWay();
    written.push(write(zoneBlock(timeZone, series)));
  }
  for (const [index, event] of events.entries()) {
    if (index % EVENTS_AT_A_TIME === 0) await giveWay();
    written.push(...eventBlocks(event, people, stamp).map(write));
  }
  return [...written, 'END:VCALENDAR', ''].join('\r\n');
}
