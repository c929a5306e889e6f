import { unescape } from 'node:querystring';
import type { HttpClient } from 'isomorphic-git';
import { AppError, clip } from '#libs/contracts';
import { readGitPack } from '#libs/documents';
import { type Outbound, type OutboundRequest, readBody } from '#libs/outbound';
import { type Entry, MAX_ENTRIES, MAX_UNPACKED_MB } from './skill-paths.ts';

const MAX_PACK_MB = 100;
const MAX_REFS_BYTES = 20 * 2 ** 20;
const IDLE_MS = 30_000;
const SERVICE = 'git-upload-pack';
/** Where GitHub, GitLab, Bitbucket and Gitea put the branch and folder in a page's address. */
const FOLDER_PAGE = /^(\/[^/]+\/.+?)\/(?:-\/)?(?:tree|blob|src\/branch|src\/tag|src)\/(.+)$/;
const PROBLEMS = {
  TOO_LARGE: `The repository has over ${MAX_ENTRIES} files, or unpacks to over ${MAX_UNPACKED_MB} MB.`,
  TOO_SLOW: 'The repository takes too long to read. Import a zip of the skill instead.',
  CORRUPT: 'The server sent a damaged repository.',
  NO_FOLDER: 'The repository has no such folder.',
};

/** `place` is a branch or tag, then a folder. Both may hold slashes, so only the server can split it. */
function parseAddress(address: string): { repository: string; place: string } {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new AppError('INVALID', "gitUrl: Give the repository's https:// address.");
  }
  if (url.username || url.password) {
    throw new AppError(
      'INVALID',
      'gitUrl: Leave credentials out. Import a private skill as a zip.',
    );
  }
  const path = url.pathname.replace(/\/(skill\.md)?$/i, '');
  const [, repository = path, place = ''] = FOLDER_PAGE.exec(path) ?? [];
  return { repository: url.origin + repository, place: unescape(place) };
}

/** The skills' files at the head of a public repository, over git's smart HTTP protocol. */
export async function readRepository(outbound: Outbound, address: string, signal: AbortSignal) {
  const { repository, place } = parseAddress(address);
  const send = async (url: string, maxBytes: number, more: Partial<OutboundRequest> = {}) => {
    const options = { trusted: false, signal, idleTimeoutMs: IDLE_MS, ...more };
    const response = await outbound.request(url, options);
    const bytes = await readBody(response, maxBytes);
    if (response.statusCode === 200) return { ...response, bytes };
    throw new Error(`It answered ${response.statusCode}. Is it a public git repository?`);
  };
  const { pack, commit, under } = await fetchHead(send, repository, place).catch(
    (cause: unknown) => {
      if (cause instanceof AppError) throw cause;
      const reason = clip(cause instanceof Error ? cause.message : String(cause), 300);
      throw new AppError('INVALID', `${repository} could not be fetched. ${reason}`, { cause });
    },
  );
  const limits = { maxEntries: MAX_ENTRIES, maxBytes: MAX_UNPACKED_MB * 2 ** 20 };
  const read = await readGitPack(pack, { commit, under, marker: 'skill.md', ...limits }, signal);
  if ('files' in read) return read.files satisfies Entry[];
  const code = read.problem === 'TOO_LARGE' ? read.problem : 'INVALID';
  throw new AppError(code, PROBLEMS[read.problem]);
}

type Send = (
  url: string,
  maxBytes: number,
  more?: Partial<OutboundRequest>,
) => Promise<{ url: URL; bytes: Buffer }>;

async function fetchHead(send: Send, repository: string, place: string) {
  const listing = await send(`${repository}/info/refs?service=${SERVICE}`, MAX_REFS_BYTES);
  const { commit, under } = findPlace(await parseRefs(listing.bytes, repository), place);
  // The library's own fetch would unpack in this process, so the pack is asked for here.
  const { bytes } = await send(new URL(`../${SERVICE}`, listing.url).href, MAX_PACK_MB * 2 ** 20, {
    method: 'POST',
    headers: { 'content-type': `application/x-${SERVICE}-request` },
    body: `${packet(`want ${commit} ofs-delta`)}${packet('deepen 1')}0000${packet('done')}`,
  });
  const start = bytes.indexOf('PACK');
  if (start < 0) throw new Error('It sent no files.');
  return { pack: bytes.subarray(start), commit, under };
}

function packet(line: string): string {
  return `${(line.length + 5).toString(16).padStart(4, '0')}${line}\n`;
}

async function parseRefs(listing: Buffer, url: string): Promise<Map<string, string>> {
  const { listServerRefs } = await import('isomorphic-git');
  async function* body() {
    yield listing;
  }
  const answer = { url, statusCode: 200, statusMessage: 'OK', headers: {}, body: body() };
  const http: HttpClient = { request: async () => answer };
  const refs = await listServerRefs({ http, url, protocolVersion: 1 }).catch((cause: unknown) => {
    throw new Error('It is not a git repository.', { cause });
  });
  return new Map(refs.map(({ ref, oid }) => [ref.replace(/^refs\/(heads|tags)\//, ''), oid]));
}

function findPlace(refs: Map<string, string>, place: string) {
  const steps = (place || 'HEAD').split('/');
  for (let length = 1; length <= steps.length; length++) {
    const name = steps.slice(0, length).join('/');
    const commit = refs.get(name) ?? name;
    if (/^[\da-f]{40}$/.test(commit)) return { commit, under: steps.slice(length).join('/') };
  }
  throw new Error(place ? `It has no branch or tag "${steps[0]}".` : 'It is empty.');
}
