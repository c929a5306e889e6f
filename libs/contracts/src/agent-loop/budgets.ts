import { z } from 'zod';
import { byId, day, id, nothing } from '../fields.ts';
import { operation } from '../operation.ts';

const scope = z.enum(['TEAM', 'PERSON', 'AGENT']);
const period = z.enum(['DAY', 'MONTH']);

export const budget = z.object({
  id,
  scope,
  subjectId: id,
  period,
  maxTokens: z.number().nullable(),
  maxCostUsd: z.number().nullable(),
  usedTokens: z.number(),
  usedCostUsd: z.number(),
});
export type Budget = z.infer<typeof budget>;

export const listBudgets = operation({
  subject: 'agent-loop.budget.list',
  input: z.object({}),
  output: z.array(budget),
});

export const setBudget = operation({
  subject: 'agent-loop.budget.set',
  input: z
    .object({
      scope,
      subjectId: id.nullish(),
      period,
      maxTokens: z.number().min(0).nullish(),
      maxCostUsd: z.number().min(0).nullish(),
    })
    .refine((caps) => caps.maxTokens != null || caps.maxCostUsd != null, {
      error: 'Give maxTokens, maxCostUsd or both',
    }),
  output: budget,
});

export const deleteBudget = operation({
  subject: 'agent-loop.budget.delete',
  input: byId,
  output: nothing,
});

export const spending = z.object({
  day,
  userId: id,
  agentId: id,
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number(),
});
export type Spending = z.infer<typeof spending>;

export const listSpending = operation({
  subject: 'agent-loop.spending.list',
  input: z
    .object({ from: day, to: day })
    .refine(({ from, to }) => from <= to && Date.parse(to) - Date.parse(from) < 92 * 86_400_000, {
      error: 'Ask for 1 to 92 days',
    }),
  output: z.array(spending),
});
