import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '#libs/contracts';
import { condaProgram, installCondaAdvice, runCommand } from '#libs/programs';
import { packagePath } from '#libs/runtime';

export const IMAGE_FOLDER = packagePath('services', 'sandboxd', 'image');
/** conda's programs leave the C library to the system, and a sandbox has none of the host's. */
const C_LIBRARY = 'sysroot_linux-64>=2.34';

export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

function listedPackages(): string[] {
  const lines = readFileSync(join(IMAGE_FOLDER, 'packages.txt'), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('#'));
}

export type SystemLayout = {
  /** The host's folders for /usr and /lib64. */
  prefix: string;
  libraries: string;
  /** Paths inside the system. */
  locales: string;
  links: Record<string, string>;
};

/** A system of conda-forge's packages alone, which are fetched on first use. */
export async function condaSystem(): Promise<SystemLayout> {
  const isArm = process.arch === 'arm64';
  const packages = [...listedPackages(), isArm ? C_LIBRARY.replace('-64', '-aarch64') : C_LIBRARY];
  const name = `sandbox-${fingerprint(packages.join(' '))}`;
  const bin = await condaProgram({ name, label: "the sandbox's programs", packages });
  if (!bin) throw new AppError('UNAVAILABLE', `The sandbox needs ${installCondaAdvice}.`);
  if (!existsSync(join(bin, 'sh'))) symlinkSync('bash', join(bin, 'sh'));
  const prefix = join(bin, '..');
  await addStaticFonts(prefix);
  const sysroot = readdirSync(prefix).find((entry) => entry.endsWith('-conda-linux-gnu')) ?? '';
  return {
    prefix,
    libraries: join(prefix, sysroot, 'sysroot', 'lib64'),
    locales: join('/usr', sysroot, 'sysroot', 'usr', 'lib64', 'locale'),
    // conda writes the folder's own path into what it installs.
    links: { '/bin': '/usr/bin', '/lib': '/lib64', [prefix]: '/usr' },
  };
}

/** conda-forge's CJK fonts are variable, and matplotlib draws those only in their thinnest weight. */
async function addStaticFonts(prefix: string): Promise<void> {
  const variable = join(prefix, 'fonts', 'NotoSansCJKsc-VF.ttf');
  for (const weight of [400, 700]) {
    const path = join(prefix, 'fonts', `NotoSansCJKsc-${weight}.ttf`);
    if (existsSync(path)) continue;
    const part = join(prefix, randomUUID());
    const options = ['--keep-everything', `--variations=wght=${weight}`, `--output-file=${part}`];
    await runCommand(join(prefix, 'bin', 'hb-subset'), [...options, variable]);
    renameSync(part, path);
  }
}
