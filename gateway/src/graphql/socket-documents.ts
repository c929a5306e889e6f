import { type DocumentNode, type GraphQLError, parse, specifiedRules, validate } from 'graphql';
import { limitRules, parseOptions } from './limits.ts';
import { schema } from './schema.ts';

const MAX_KEPT = 50;
const MAX_KEPT_LENGTH = 5000;

/** Clients send the same text for every run that they follow. Apollo keeps those sent over HTTP. */
const valid = new Map<string, DocumentNode>();

/** Gives the document, or what makes it invalid. Throws if it cannot be parsed. */
export function readDocument(query: string): DocumentNode | GraphQLError[] {
  const known = valid.get(query);
  if (known) return known;
  const document = parse(query, parseOptions);
  const errors = validate(schema, document, [...specifiedRules, ...limitRules]);
  if (errors.length > 0) return [...errors];
  if (valid.size >= MAX_KEPT) valid.clear();
  if (query.length <= MAX_KEPT_LENGTH) valid.set(query, document);
  return document;
}
