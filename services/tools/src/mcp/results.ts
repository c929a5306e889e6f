import { Injectable } from '@nestjs/common';
import { extension } from 'mime-types';
import { AppError, type Call, clip, type SavedFile } from '#libs/contracts';
import { WorkspaceFiles } from '../files/workspace-files.ts';
import type { ToolResult } from './connection.ts';
import type { Redact } from './secrets.ts';

const MAX_FILES = 10;
const MAX_TEXT_LENGTH = 2_000_000;

type Block = ToolResult['content'][number];

export function textOf({ content, structuredContent }: ToolResult): string {
  const text = content.flatMap(wordsOf).join('\n');
  return text || (structuredContent === undefined ? '' : JSON.stringify(structuredContent));
}

function wordsOf(block: Block): string[] {
  if (block.type === 'text') return [block.text];
  if (block.type === 'resource_link') return [`${block.name}: ${block.uri}`];
  return block.type === 'resource' && 'text' in block.resource ? [block.resource.text] : [];
}

function bytesOf(block: Block): { base64: string; mimeType?: string }[] {
  if (block.type === 'image' || block.type === 'audio') return [{ ...block, base64: block.data }];
  if (block.type !== 'resource' || !('blob' in block.resource)) return [];
  return [{ ...block.resource, base64: block.resource.blob }];
}

/** Turns a server's result into a tool's: text, with pictures and other bytes saved as files. */
@Injectable()
export class Results {
  constructor(private readonly files: WorkspaceFiles) {}

  async read({ actor, key }: Call, name: string, result: ToolResult, redact: Redact) {
    const whole = redact(textOf(result));
    const notes = whole.length > MAX_TEXT_LENGTH ? ['[The rest was cut off.]'] : [];
    if (result.isError)
      throw new AppError('INVALID', whole || 'The tool failed, and gave no reason.');
    const files: SavedFile[] = [];
    for (const [at, { base64, mimeType }] of result.content.flatMap(bytesOf).entries()) {
      const bytes = Buffer.from(base64, 'base64');
      const raw = bytes.toString('latin1');
      try {
        if (at >= MAX_FILES) throw new AppError('TOO_LARGE', `Only ${MAX_FILES} are kept.`);
        if (redact(raw) !== raw) throw new AppError('FORBIDDEN', 'It holds a secret.');
        const target = { name: `${name}.${extension(mimeType ?? '') || 'bin'}` };
        files.push(await this.files.save({ actor, key: key && `${key}:${at}` }, target, bytes));
      } catch (error) {
        // The server has acted, so the call must not be reported as failed.
        if (!(error instanceof AppError)) throw error;
        notes.push(`[A file was not saved. ${error.message}]`);
      }
    }
    const text = [clip(whole, MAX_TEXT_LENGTH), ...new Set(notes)].join('\n');
    return files.length > 0 ? { text, files } : text || 'Done.';
  }
}
