import { z } from 'zod';
import { line, nothing } from '../fields.ts';
import { longOperation, operation } from '../operation.ts';

export const outsideKind = z.enum(['SEARCH', 'MAIL', 'IMAGE', 'SPEECH']);
export type OutsideKind = z.infer<typeof outsideKind>;

export const outsideProvider = z.enum([
  'SEARXNG',
  'BRAVE',
  'SMTP_STARTTLS',
  'SMTP_TLS',
  'SMTP_PLAIN',
  'OPENAI',
]);
export type OutsideProvider = z.infer<typeof outsideProvider>;

/** One plain address: no name, list or line break, which a mail header would act on. */
export const mailbox = z
  .string()
  .trim()
  .max(254)
  .regex(
    /^[^\p{C}\s@<>(),;:"[\]\\]+@[\p{L}\p{N}.-]+$/u,
    'Expected one plain address, such as name@example.com',
  );

const outsideService = z.object({
  kind: outsideKind,
  provider: outsideProvider,
  /** A base URL, or `host:port` for mail. */
  address: z.string(),
  model: z.string().nullable(),
  username: z.string().nullable(),
  sender: z.string().nullable(),
  hasKey: z.boolean(),
});
export type OutsideService = z.infer<typeof outsideService>;

const outsideDraft = z.object({
  kind: outsideKind,
  provider: outsideProvider,
  address: z.string().trim().max(2000).nullish(),
  model: line(300).nullish(),
  username: line(300).nullish(),
  sender: mailbox.nullish(),
  /** An API key, or a mail password. Null removes the stored one. Blank leaves it. */
  key: z.string().max(8000).nullish(),
});
export type OutsideDraft = z.infer<typeof outsideDraft>;

/** Those that are set up. For admins, like the rest of this file, and never for an agent. */
export const listOutsideServices = operation({
  subject: 'tools.outside.list',
  input: z.object({}),
  output: z.array(outsideService),
});

/** A team has one of each kind. A stored key never follows a new provider or address. */
export const saveOutsideService = operation({
  subject: 'tools.outside.save',
  input: outsideDraft,
  output: outsideService,
});

export const removeOutsideService = operation({
  subject: 'tools.outside.remove',
  input: z.object({ kind: outsideKind }),
  output: nothing,
});

/** Tries settings as they would be saved. It sends no mail, and does make one image. */
export const testOutsideService = longOperation({
  subject: 'tools.outside.test',
  input: outsideDraft,
  output: z.object({ ok: z.boolean(), problem: z.string().nullable(), durationMs: z.number() }),
  longMs: 240_000,
});
