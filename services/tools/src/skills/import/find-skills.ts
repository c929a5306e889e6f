import { basename } from 'node:path';
import { AppError, clip } from '#libs/contracts';
import { decodeText } from '#libs/documents';
import { type CheckedFolder, checkFolder, type Folder } from '../folder/folder.ts';
import { readSkillText, SKILL_FILE, writeSkillText } from '../folder/skill-text.ts';
import { SCRIPTS_FILE } from '../scripts/declarations.ts';
import { type Entry, groupBySkill } from './skill-paths.ts';

const MAX_SKILLS = 200;

export type Found = { folders: CheckedFolder[]; skipped: string[] };

/** One broken skill does not hold back the others. It rejects only if none can be loaded. */
export async function findSkills(entries: Entry[], archiveName: string): Promise<Found> {
  const groups = [...groupBySkill(entries)].toSorted(([a], [b]) => (a < b ? -1 : 1));
  if (groups.length > MAX_SKILLS) {
    throw new AppError('TOO_LARGE', `At most ${MAX_SKILLS} skills can be imported at once.`);
  }
  const found: Found = { folders: [], skipped: [] };
  let failure = new AppError('INVALID', `There is no ${SKILL_FILE} in ${archiveName}.`);
  for (const [root, files] of groups) {
    try {
      const folder = await folderOf(root, files, found.skipped);
      await settleName(folder, basename(root) || archiveName.replace(/\.\w+$/, ''), found.folders);
      found.folders.push(await checkFolder(folder));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      failure = new AppError(error.code, `${root.slice(0, -1) || archiveName}: ${error.message}`);
      found.skipped.push(failure.message);
    }
  }
  if (found.folders.length === 0) throw failure;
  return { ...found, skipped: found.skipped.slice(0, MAX_SKILLS) };
}

async function folderOf(root: string, entries: Entry[], skipped: string[]): Promise<Folder> {
  const folder: Folder = new Map();
  for (const { path: whole, bytes } of entries) {
    const path = whole.slice(root.length).replace(/^skill\.md$/i, SKILL_FILE);
    if (folder.has(path)) throw new AppError('INVALID', `${path} is there twice.`);
    if (!bytes) skipped.push(`${whole}: Links are left out.`);
    else if (path !== SKILL_FILE && path !== SCRIPTS_FILE) folder.set(path, bytes);
    else {
      const text = await decodeText(bytes);
      if (text === null) throw new AppError('INVALID', `${path} is not text.`);
      folder.set(path, Buffer.from(text));
    }
  }
  return folder;
}

/** Writes the folder's name into a skill that has no name, or the name of an earlier one. */
async function settleName(folder: Folder, folderName: string, earlier: CheckedFolder[]) {
  const source = folder.get(SKILL_FILE)?.toString() ?? '';
  const text = await readSkillText(source, folderName);
  const isFree = (name: string) => earlier.every((other) => other.name !== name);
  const numbered = `${clip(text.name, 60)}-${earlier.length + 1}`;
  const name = [text.name, folderName].find(isFree) ?? numbered;
  if (name === text.name && text.named) return;
  folder.set(SKILL_FILE, Buffer.from(await writeSkillText(source, { ...text, name })));
}
