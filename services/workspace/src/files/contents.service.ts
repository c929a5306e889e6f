import { Injectable } from '@nestjs/common';
import { BlobStore } from '#libs/blobs';
import {
  AppError,
  type Call,
  clip,
  notFound,
  previewFile,
  type readFile,
  type readThumbnail,
  storable,
  type StoredFile,
  textProblem,
} from '#libs/contracts';
import { makeThumbnail, type Problem, readDocument, type Reading } from '#libs/documents';
import { Db } from '../db.ts';
import { FilesService } from './files.service.ts';

const PAGE_LENGTH = 8000;
const PREVIEW_LENGTH = 25 * PAGE_LENGTH;
/** The machine may only have been busy. */
const RETRY_SLOW_AFTER_MS = 600_000;

type Blob = Pick<StoredFile, 'blobKey' | 'mediaType' | 'sizeBytes'>;

const REASONS: Record<Problem, string> = {
  UNSUPPORTED: 'Text can be read from PDF, DOCX, XLSX, PPTX, HTML and text files.',
  CORRUPT: 'It is damaged, or is not what its name says.',
  ENCRYPTED: 'It is protected by a password.',
  TOO_LARGE: 'It is over 100 MB, or unpacks to more than can be read safely.',
  TOO_SLOW: 'Reading it took over 30 seconds.',
  NO_TEXT: 'It holds only pictures, as a scan does, or is empty.',
};

/** A file's text, tables and thumbnail. Each is made once for a blob, when first asked for. */
@Injectable()
export class ContentsService {
  private readonly underWay = new Map<string, Promise<unknown>>();
  private readonly slowToDraw = new Set<string>();

  constructor(
    private readonly db: Db,
    private readonly blobs: BlobStore,
    private readonly files: FilesService,
  ) {}

  async read({ actor, input }: Call<typeof readFile>) {
    const file = await this.files.getOne(actor, input.id);
    const { name, blobKey } = file;
    const { problem, length, truncated } = await this.readingOf(file);
    if (problem) {
      const message = `${name} (${file.mediaType}) has no text. ${REASONS[textProblem.parse(problem)]}`;
      throw new AppError('INVALID', message);
    }
    const offset = input.offset ?? 0;
    const page = await this.db.blobPage.findFirst({
      where: { blobKey, start: { lte: offset } },
      orderBy: { start: 'desc' },
    });
    const text = page?.text.slice(offset - page.start).toWellFormed() ?? '';
    const next = offset + text.length < length ? offset + text.length : null;
    return { name, text, next, truncated: (truncated && next === null) || undefined };
  }

  async preview({ actor, input }: Call<typeof previewFile>) {
    const file = await this.files.getOne(actor, input.id);
    await this.readingOf(file);
    const { pages, ...reading } = await this.db.blobReading.findUniqueOrThrow({
      where: { blobKey: file.blobKey },
      include: { pages: { where: { start: { lt: PREVIEW_LENGTH } }, orderBy: { start: 'asc' } } },
    });
    const text = pages.map((page) => page.text).join('');
    const truncated = reading.truncated || text.length < reading.length;
    return previewFile.output.parse({ ...reading, text, truncated });
  }

  async thumbnail({ actor, input }: Call<typeof readThumbnail>) {
    const file = await this.files.getOne(actor, input.id);
    const where = { key: file.blobKey };
    let { thumbnail } = await this.db.blob.findUniqueOrThrow({
      where,
      select: { thumbnail: true },
    });
    thumbnail ??= await this.draw(file);
    if (!thumbnail?.length) throw notFound('thumbnail');
    return { blobKey: file.blobKey, base64: Buffer.from(thumbnail).toString('base64') };
  }

  private async draw(file: StoredFile) {
    const key = file.blobKey;
    if (this.slowToDraw.has(key)) return null;
    const drawn = await makeThumbnail(this.sourceOf(file));
    if (drawn === 'TOO_SLOW') {
      this.slowToDraw.add(key);
      setTimeout(() => this.slowToDraw.delete(key), RETRY_SLOW_AFTER_MS).unref();
      return null;
    }
    const thumbnail = new Uint8Array(drawn ?? []);
    await this.db.blob.updateMany({ where: { key }, data: { thumbnail } });
    return thumbnail;
  }

  async readingOf(file: Blob) {
    const { blobKey } = file;
    const query = { where: { blobKey }, omit: { sheets: true, html: true } } as const;
    const kept = await this.db.blobReading.findUnique(query);
    const worthRetrying =
      kept?.problem === 'TOO_SLOW' && Date.now() - kept.readAt.getTime() > RETRY_SLOW_AFTER_MS;
    if (kept && !worthRetrying) return kept;
    const reading =
      this.underWay.get(blobKey) ??
      readDocument(this.sourceOf(file))
        .then((result) => this.keep(blobKey, result))
        .finally(() => this.underWay.delete(blobKey));
    this.underWay.set(blobKey, reading);
    await reading;
    return this.db.blobReading.findUniqueOrThrow(query);
  }

  /** Replicas that read the same blob at once store the same pages, so either may win. */
  private async keep(blobKey: string, result: Reading): Promise<void> {
    const content = 'problem' in result ? { text: '' } : result;
    const sheets = (content.sheets ?? []).map((sheet) => ({
      ...sheet,
      name: storable(sheet.name),
      rows: sheet.rows.map((row) => row.map(storable)),
    }));
    const reading = {
      problem: 'problem' in result ? result.problem : null,
      length: content.text.length,
      truncated: content.truncated ?? false,
      html: content.html === undefined ? null : storable(content.html),
      sheets,
      readAt: new Date(),
    };
    const data = pagesOf(content.text).map((page) => ({ ...page, blobKey }));
    await this.db.$transaction(
      async (tx) => {
        const create = { ...reading, blobKey };
        await tx.blobReading.upsert({ where: { blobKey }, create, update: reading });
        await tx.blobPage.createMany({ data, skipDuplicates: true });
      },
      { timeout: 30_000 },
    );
  }

  private sourceOf({ blobKey, mediaType, sizeBytes }: Blob) {
    const open = (lengthBytes: number) =>
      this.blobs.read(blobKey, { start: 0, end: lengthBytes - 1 });
    return { mediaType, sizeBytes, open };
  }
}

function pagesOf(whole: string) {
  const all = storable(whole);
  const pages = [];
  for (let start = 0; start < all.length;) {
    const text = clip(all.slice(start, start + PAGE_LENGTH), PAGE_LENGTH);
    pages.push({ start, text });
    start += text.length;
  }
  return pages;
}
