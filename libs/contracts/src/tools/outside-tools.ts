import { z } from 'zod';
import { id, line, text } from '../fields.ts';
import { longOperation, operation } from '../operation.ts';
import { savedFile } from './data.ts';
import { mailbox } from './outside-services.ts';

/** People leave the scheme out. */
const webAddress = z
  .string()
  .trim()
  .max(8000)
  .transform((given) => (/^[a-z]+:\/\//i.test(given) ? given : `https://${given}`))
  .pipe(z.url({ protocol: /^https?$/, error: 'Expected a web address', normalize: true }));

const searchHit = z.object({ title: z.string(), url: z.string(), snippet: z.string() });
export type WebHit = z.infer<typeof searchHit>;

export const searchWeb = longOperation({
  subject: 'tools.web.search',
  input: z.object({ query: line(400) }),
  output: z.array(searchHit),
  longMs: 60_000,
  tool: {
    name: 'web_search',
    description: 'Search the web.',
    effect: 'READ',
    outside: () => true,
    names: (hits) => hits.map(({ url }) => url),
  },
});

export const fetchPage = longOperation({
  subject: 'tools.web.fetch',
  input: z.object({ url: webAddress, offset: z.int32().min(0).nullish() }),
  output: z.object({
    /** Where it came from, after any redirects. */
    url: z.string(),
    text: z.string(),
    next: z.int().nullable(),
    /** On the last page of a text that goes on past what can be read. */
    truncated: z.literal(true).optional(),
  }),
  longMs: 120_000,
  tool: {
    name: 'web_fetch',
    description: 'Read a web page or online PDF. For more, pass `next` as `offset`.',
    effect: 'READ',
    outside: () => true,
    reaches: ({ url }) => [url],
  },
});

const mail = z.object({
  to: z.array(mailbox).min(1).max(50),
  cc: z.array(mailbox).max(50).optional(),
  subject: line(300),
  text: text(100_000),
  fileIds: z.array(id).max(20).optional(),
});

/** Checks all that sending would, and gives the whole message in words. */
export const previewMail = operation({
  subject: 'tools.mail.preview',
  input: mail,
  output: z.string(),
});

/** UNAVAILABLE only if the server may have taken the message. */
export const sendMail = longOperation({
  subject: 'tools.mail.send',
  input: mail,
  output: z.object({ sentTo: z.array(z.string()), refused: z.array(z.string()).optional() }),
  longMs: 180_000,
  tool: {
    name: 'mail_send',
    description: 'Send a plain-text email. The person approves it first.',
    effect: 'WRITE',
    repeatable: false,
    approval: { describe: (message, ask) => ask(previewMail, message), exact: true },
  },
});

export const generateImage = longOperation({
  subject: 'tools.image.generate',
  input: z.object({
    prompt: text(32_000).trim().min(1),
    name: line(200).optional(),
    size: z
      .string()
      .regex(/^\d{3,4}x\d{3,4}$/, 'Expected a size such as 1536x1024')
      .optional()
      .describe('Such as 1536x1024'),
  }),
  output: z.object({ file: savedFile }),
  longMs: 300_000,
  tool: {
    name: 'image_generate',
    description: 'Make a picture, and save it as a file.',
    effect: 'WRITE',
    undoable: true,
    repeatable: false,
  },
});

const recording = z.object({ fileId: id });

/** The words in an audio file of up to 25 MB that the caller may read. It saves nothing. */
export const transcribeAudio = longOperation({
  subject: 'tools.speech.transcribe',
  input: recording,
  output: z.object({ text: z.string() }),
  longMs: 360_000,
});

export const saveTranscript = longOperation({
  subject: 'tools.speech.save',
  input: recording,
  output: z.object({ file: savedFile, text: z.string() }),
  longMs: 360_000,
  tool: {
    name: 'audio_transcribe',
    description: "Turn a recording's speech into text, and save it as a file.",
    effect: 'WRITE',
    undoable: true,
    repeatable: false,
    outside: () => true,
  },
});
