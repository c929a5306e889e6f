import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { BlobStore } from '#libs/blobs';
import { AppError, beginUpload, createFile, id, transcribeAudio } from '#libs/contracts';
import { Bus } from '#libs/runtime';
import { type Media, type MediaRef, PlatformError } from '../adapters/adapter.ts';
import type { Bot } from '../bots/bot.ts';
import { literal } from '../words/words.ts';
import { keyOf, type LinkedTurn } from './turn.ts';

const MAX_FILES = 10;
const MAX_BYTES = 50 * 2 ** 20;
const DOWNLOAD_WAITS_MS = [500, 2000, 5000];

const upload = z.object({ name: z.string(), blobKey: id, sizeBytes: z.int() });

type Taken = { fileIds: string[]; transcripts: Map<MediaRef, string>; problems: string[] };

async function download(bot: Bot, media: MediaRef, waitsMs = DOWNLOAD_WAITS_MS): Promise<Media> {
  try {
    return await bot.connection.download(media, MAX_BYTES);
  } catch (cause) {
    bot.signal.throwIfAborted();
    const [waitMs, ...later] = waitsMs;
    if (waitMs === undefined || (cause instanceof PlatformError && cause.kind !== 'retry')) {
      throw new AppError('INVALID', bot.describe(cause), { cause });
    }
    await bot.pause(waitMs);
    return download(bot, media, later);
  }
}

/** Saves a message's media as the speaker's own files. What cannot be had does not hold up the rest. */
@Injectable()
export class Attachments {
  constructor(
    private readonly blobs: BlobStore,
    private readonly bus: Bus,
  ) {}

  async take(turn: LinkedTurn, all: MediaRef[]): Promise<Taken> {
    const { words } = turn.person;
    const taken: Taken = { fileIds: [], transcripts: new Map(), problems: [] };
    if (all.length > MAX_FILES) taken.problems.push(words.tooManyFiles(MAX_FILES));
    for (const [index, media] of all.slice(0, MAX_FILES).entries()) {
      if (media.transcript) {
        taken.transcripts.set(media, media.transcript);
        continue;
      }
      try {
        const fileId = await this.save(turn, media, `file ${index}`);
        const text = media.kind === 'voice' && (await this.transcribe(turn, fileId, taken));
        if (text) taken.transcripts.set(media, text);
        else taken.fileIds.push(fileId);
      } catch (error) {
        if (!(error instanceof AppError) || error.code === 'UNAVAILABLE') throw error;
        const name = literal(media.name ?? media.kind);
        taken.problems.push(words.notFetched(name, literal(error.message)));
      }
    }
    return taken;
  }

  private async save(turn: LinkedTurn, media: MediaRef, part: string): Promise<string> {
    const { actor } = turn.person;
    const stored = await turn.once(part, upload, async () => {
      const { bytes, name: given } = await download(turn.bot, media);
      // The end is kept, since it says what kind of file it is.
      const name = given.trim().slice(-255) || media.kind;
      const sizeBytes = bytes.length;
      const begun = await this.bus.call(beginUpload, { name, sizeBytes }, { actor });
      await this.blobs.write(Readable.from([bytes]), begun.freeBytes, begun.blobKey);
      return { name, blobKey: begun.blobKey, sizeBytes };
    });
    return (await this.bus.call(createFile, stored, { actor, key: keyOf(turn, part) })).id;
  }

  /** Empty if the recording gives no words, and so is attached as it is. */
  private async transcribe(turn: LinkedTurn, fileId: string, taken: Taken): Promise<string> {
    const { actor, words } = turn.person;
    const { signal } = turn.bot;
    try {
      const { text } = await turn.once(`words ${fileId}`, transcribeAudio.output, () =>
        this.bus.call(transcribeAudio, { fileId }, { actor, signal }),
      );
      return text.trim();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof AppError)) throw error;
      taken.problems.push(words.notTranscribed(literal(error.message)));
      return '';
    }
  }
}
