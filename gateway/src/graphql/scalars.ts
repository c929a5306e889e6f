import { GraphQLError, GraphQLScalarType, valueFromASTUntyped } from 'graphql';
import type { z } from 'zod';
import { day, instant } from '#libs/contracts';
import type { Resolvers } from '../generated/resolvers.ts';

/** Checked on the way in and never turned into a `Date`, so no time zone can shift it. */
function textScalar(name: string, format: z.ZodType<string>, example: string) {
  const parseValue = (value: unknown) => {
    const parsed = format.safeParse(value);
    if (!parsed.success) throw new GraphQLError(`Expected a ${name} such as ${example}.`);
    return parsed.data;
  };
  return new GraphQLScalarType({
    name,
    parseValue,
    parseLiteral: (node) => parseValue(valueFromASTUntyped(node)),
  });
}

/** `JSON` needs nothing: a scalar passes any value through by default. */
export const scalars: Resolvers = {
  Date: textScalar('Date', day, '2027-03-01'),
  DateTime: textScalar('DateTime', instant, '2027-03-01T09:00:00Z'),
};
