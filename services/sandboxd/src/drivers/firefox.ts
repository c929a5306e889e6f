import { dirname, join } from 'node:path';
import { AppError, SANDBOX_BROWSER } from '#libs/contracts';
import { cachedInstall, condaProgram, findCommand, installCondaAdvice } from '#libs/programs';
import { runCommand } from '#libs/programs';
import type { Bind } from './bubblewrap-command.ts';
import { fingerprint, IMAGE_FOLDER } from './programs.ts';

/** conda-forge has no Chromium. Later versions of Playwright send this Firefox commands that it lacks. */
const PLAYWRIGHT = 'playwright-core@1.64.1';
const FIREFOX = ['firefox=157', 'gtk3', 'alsa-lib', 'dbus', 'xorg-libxtst'];

/** What bubblewrap mounts in a sandbox that asks for a browser. It is fetched on first use. */
export async function firefoxBinds(): Promise<Bind[]> {
  const name = `firefox-${fingerprint(FIREFOX.join(' '))}`;
  const bin = await condaProgram({ name, label: 'Firefox', packages: FIREFOX });
  if (!bin) throw new AppError('UNAVAILABLE', `The browser needs ${installCondaAdvice}.`);
  const npm = findCommand('npm');
  const playwright = await cachedInstall(
    { name: PLAYWRIGHT.replace('@', '-'), label: 'Playwright' },
    npm === undefined
      ? undefined
      : (prefix) =>
          runCommand(npm, ['install', '--ignore-scripts', '--prefix', prefix, PLAYWRIGHT]),
  );
  if (!playwright) throw new AppError('UNAVAILABLE', 'The browser needs npm, to get Playwright.');
  return [
    { source: dirname(bin), target: '/opt/firefox' },
    { source: playwright, target: '/opt/playwright' },
    { source: join(IMAGE_FOLDER, 'browser-mcp'), target: SANDBOX_BROWSER },
  ];
}
