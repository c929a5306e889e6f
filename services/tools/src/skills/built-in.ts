import { glob, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { v5 as uuidOf } from 'uuid';
import { packagePath } from '#libs/runtime';
import type { Folder } from './folder/folder.ts';
import { readSkillText, SKILL_FILE } from './folder/skill-text.ts';
import { groupBySkill } from './import/skill-paths.ts';

export type BuiltInSkill = { id: string; name: string; description: string; files: Folder };

let loading: Promise<BuiltInSkill[]> | undefined;

/** Read from the package once, when first asked for. */
export function builtInSkills(): Promise<BuiltInSkill[]> {
  return (loading ??= load(packagePath('services/tools/skills')));
}

async function load(root: string): Promise<BuiltInSkill[]> {
  const found = await Array.fromAsync(glob('*/**', { cwd: root, withFileTypes: true }));
  const entries = await Promise.all(
    found
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map(async (path) => ({ path: relative(root, path), bytes: await readFile(path) })),
  );
  return Promise.all(
    Array.from(groupBySkill(entries), async ([folder, held]) => {
      const files = new Map(held.map(({ path, bytes }) => [path.slice(folder.length), bytes]));
      const { name, description } = await readSkillText(files.get(SKILL_FILE)?.toString() ?? '');
      return { id: uuidOf(`rookery:skill:${name}`, uuidOf.URL), name, description, files };
    }),
  );
}
