export const MAX_ENTRIES = 50_000;
export const MAX_UNPACKED_MB = 50;

/** A file of an archive or a repository. A link has no bytes, and is never followed. */
export type Entry = { path: string; bytes: Buffer | null };

const CLUTTER =
  /(^|\/)(__MACOSX|\.git|__pycache__|node_modules)\/|(^|\/)(\._[^/]*|\.DS_Store|Thumbs\.db)$/;
const SKILL_FILE = /(?<=^|\/)skill\.md$/i;

/** Sorts files into skills: the outermost folders that hold a SKILL.md. Each key ends in `/` or is empty. */
export function groupBySkill<File extends { path: string }>(all: File[]): Map<string, File[]> {
  const files = all.filter(({ path }) => !CLUTTER.test(path));
  const roots = new Set(
    files.flatMap(({ path }) => (SKILL_FILE.test(path) ? path.replace(SKILL_FILE, '') : [])),
  );
  const skills = new Map<string, File[]>();
  for (const file of files) {
    const folders = [...file.path.matchAll(/\//g)].map(({ index }) =>
      file.path.slice(0, index + 1),
    );
    const root = ['', ...folders].find((folder) => roots.has(folder));
    if (root === undefined) continue;
    const found = skills.get(root);
    if (found) found.push(file);
    else skills.set(root, [file]);
  }
  return skills;
}
