import { Injectable } from '@nestjs/common';
import {
  AppError,
  type Call,
  clip,
  hasCode,
  type readInSandbox,
  type writeInSandbox,
} from '#libs/contracts';
import { decodeText } from '#libs/documents';
import { type Entered, Sandboxes } from './sandboxes.ts';

const PAGE_LENGTH = 12_000;
const LINE_LENGTH = 2000;
/** Leaves out what .gitignore does. */
const RIPGREP = ['rg', '--sort=path', '--hidden', '--glob=!.git', '--glob=!node_modules'];
const SEARCH = ['--line-number', '--smart-case', '--max-columns=300', '--max-columns-preview'];

/** Reads, searches and edits text in a sandbox. */
@Injectable()
export class TextFilesService {
  constructor(private readonly sandboxes: Sandboxes) {}

  read(call: Call<typeof readInSandbox>) {
    const { path, regex, line } = call.input;
    return this.sandboxes.within(call, async (entered) => {
      const text = regex
        ? await ripgrep(entered, [...SEARCH, `--regexp=${regex}`], path)
        : await contentOf(entered, path);
      return pageOf(text, line);
    });
  }

  write(call: Call<typeof writeInSandbox>) {
    const { path, text, old } = call.input;
    return this.sandboxes.within(call, async ({ sandbox, options }) => {
      await sandbox.prepare(options);
      const bytes = old ? edited(await sandbox.readFile(path), old, text) : Buffer.from(text);
      await sandbox.writeFile(path, bytes);
      return { bytes: bytes.length };
    });
  }
}

async function contentOf(entered: Entered, path: string): Promise<string> {
  await entered.sandbox.prepare(entered.options);
  const bytes = await entered.sandbox.readFile(path).catch((error: unknown) => {
    if (!hasCode(error, 'INVALID')) throw error;
  });
  if (!bytes) return ripgrep(entered, ['--files'], path);
  const text = await decodeText(bytes);
  if (text === null) throw new AppError('INVALID', `${path} is not text.`);
  return text;
}

async function ripgrep(
  { sandbox, options }: Entered,
  flags: string[],
  path: string,
): Promise<string> {
  const command = [...RIPGREP, ...flags, '--', path];
  const { exitCode, stdout, stderr, message } = await sandbox.run(
    { command, timeoutMs: 30_000 },
    options,
  );
  // One means that nothing was found.
  if (exitCode > 1 && (message || !stdout))
    throw new AppError('INVALID', message ?? clip(stderr, 1000));
  return stdout.replaceAll(/^\.\//gm, '');
}

function pageOf(text: string, firstLine: number) {
  const lines = text.split('\n');
  let page = '';
  let index = firstLine - 1;
  for (; index < lines.length && page.length < PAGE_LENGTH; index++) {
    const line = lines[index] ?? '';
    page += line.length > LINE_LENGTH ? `${clip(line, LINE_LENGTH)} [line cut]` : line;
    if (index < lines.length - 1) page += '\n';
  }
  return { text: page, nextLine: lines.slice(index).some(Boolean) ? index + 1 : undefined };
}

/** Works on bytes and follows the file's line ends, so that the rest stays exactly as it was. */
function edited(before: Buffer, old: string, text: string): Buffer {
  const isCrlf = before.includes('\r\n') && !/(?<!\r)\n/.test(before.toString('latin1'));
  const bytesOf = (given: string) =>
    Buffer.from(isCrlf ? given.replaceAll(/\r?\n/g, '\r\n') : given);
  const passage = bytesOf(old);
  const start = before.indexOf(passage);
  if (start < 0)
    throw new AppError(
      'INVALID',
      '`old` is not in the file. Read it again, and copy the passage exactly.',
    );
  if (before.includes(passage, start + 1)) {
    throw new AppError(
      'INVALID',
      '`old` is in the file more than once. Give more of the text around it.',
    );
  }
  return Buffer.concat([
    before.subarray(0, start),
    bytesOf(text),
    before.subarray(start + passage.length),
  ]);
}
