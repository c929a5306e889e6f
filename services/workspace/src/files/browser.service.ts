import { Injectable } from '@nestjs/common';
import {
  type Actor,
  type browseFiles,
  type Call,
  groupOf,
  notFound,
  type Output,
} from '#libs/contracts';
import { Kinds } from '../changes/kinds.ts';
import { Db } from '../db.ts';
import { Prisma } from '../generated/client.ts';
import { AttachmentsService } from './attachments.service.ts';
import { FilesService } from './files.service.ts';
import { FILES, FOLDERS } from './rows.ts';

type Found = Output<typeof browseFiles>;

const PAGE_SIZE = 50;
/** Folders come first. A cursor with this in front is among the files. */
const IN_FILES = '.';

/** Answers `file_list`. */
@Injectable()
export class BrowserService {
  constructor(
    private readonly db: Db,
    private readonly kinds: Kinds,
    private readonly files: FilesService,
    private readonly attachments: AttachmentsService,
  ) {}

  async browse({ actor, input }: Call<typeof browseFiles>): Promise<Found> {
    const { placeId, attachedTo, query } = input;
    if (query) return this.find(actor, query);
    const group = groupOf(actor);
    if (group && !placeId && !attachedTo) return this.listGroup(actor, group.id, input.after);
    if (!attachedTo) return this.list(actor, placeId, input.after ?? '');
    const [holder] = await this.kinds.heads(this.db, actor, [attachedTo]);
    if (!holder) throw notFound('item');
    return { folders: [], files: await this.attachments.list(actor, [attachedTo]), next: null };
  }

  private async list(actor: Actor, placeId: string | undefined, cursor: string): Promise<Found> {
    const inFiles = cursor.startsWith(IN_FILES);
    const page = { placeId, first: PAGE_SIZE };
    const folders = inFiles
      ? null
      : await this.files.list(actor, FOLDERS, { ...page, after: cursor });
    if (folders?.pageInfo.hasNextPage) {
      return { folders: folders.nodes, files: [], next: folders.pageInfo.endCursor };
    }
    const after = inFiles ? cursor.slice(IN_FILES.length) : null;
    const { nodes, pageInfo } = await this.files.list(actor, FILES, { ...page, after });
    const next = pageInfo.hasNextPage ? `${IN_FILES}${pageInfo.endCursor}` : null;
    return { folders: folders?.nodes ?? [], files: nodes, next };
  }

  private async listGroup(actor: Actor, groupId: string, after?: string | null): Promise<Found> {
    const rest = (await this.files.idsInGroup(actor, groupId)).filter((id) => !after || id < after);
    const ids = rest.slice(0, PAGE_SIZE);
    const next = rest.length > PAGE_SIZE ? (ids.at(-1) ?? null) : null;
    return { folders: [], files: await this.files.get(actor, ids), next };
  }

  private async find(actor: Actor, query: string): Promise<Found> {
    const named = Prisma.sql`i.deleted_at IS NULL AND strpos(lower(i.name), lower(${query})) > 0`;
    const matches = this.kinds.headsSql(actor, this.kinds.all(['FILE', 'FOLDER']), () => named);
    const newest = await this.db.$queryRaw<{ id: string }[]>`
      SELECT id FROM (${matches}) found ORDER BY id DESC LIMIT ${PAGE_SIZE}`;
    const ids = newest.map(({ id }) => id);
    const folders = await this.files.getFolders(actor, ids);
    return { folders, files: await this.files.get(actor, ids), next: null };
  }
}
