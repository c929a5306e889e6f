import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;

const UNITS: Partial<Record<string, string>> = { string: 'character', array: 'item' };

const TYPES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const FORMATS: Partial<Record<string, string>> = {
  guid: 'an id',
  email: 'an email address',
  url: 'a URL',
  datetime: 'a time such as 2027-03-01T09:00:00Z',
};

/** What is wrong with a field, for people and models alike. A schema's own message comes first. */
export function plainWording(issue: Issue): string {
  switch (issue.code) {
    case 'too_big':
      return bound(issue, issue.inclusive ? 'at most' : 'less than', issue.maximum);
    case 'too_small':
      return bound(issue, issue.inclusive ? 'at least' : 'more than', issue.minimum);
    case 'invalid_type':
      return issue.input === undefined ? 'Must be given' : expected(TYPES[issue.expected]);
    case 'invalid_value':
      return expected(`one of ${issue.values.map(String).join(', ')}`);
    case 'invalid_format':
      return expected(
        issue.format === 'regex' ? `to match ${issue.pattern}` : FORMATS[issue.format],
      );
    default:
      return expected(undefined);
  }
}

function bound({ origin }: { origin: string }, relation: string, limit: number | bigint): string {
  const unit = UNITS[origin];
  if (!unit) return `Must be ${relation} ${limit}`;
  return `Must have ${relation} ${limit} ${unit}${limit === 1 ? '' : 's'}`;
}

function expected(what: string | undefined): string {
  return what ? `Expected ${what}` : 'This value is not allowed';
}
