import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packagePath } from '#libs/runtime';

const REFUSED = [
  ['services/tools/src/a.ts', '../../workspace/src/index.ts'],
  ['services/tools/src/gate/b.ts', '../../../../gateway/src/index.ts'],
  ['services/tools/src/c.ts', '../../../libs/storage/src/outbox.ts'],
  ['gateway/src/d.ts', '../../services/tools/src/index.ts'],
  ['libs/storage/src/e.ts', '../../../services/tools/src/index.ts'],
  ['libs/storage/src/f.ts', '../../../deploy/local/launch.ts'],
  ['web/src/g.ts', '#libs/contracts'],
  ['web/src/h.ts', '../../gateway/src/index.ts'],
];

const ALLOWED = [
  ['services/tools/src/gate/i.ts', '../registry/registry.ts'],
  ['services/tools/src/j.ts', '#libs/contracts'],
  ['deploy/local/k.ts', '../../services/tools/src/index.ts'],
  ['libs/testing/src/l.ts', '../../../services/tools/src/index.ts'],
  ['tests/m.ts', '../gateway/src/index.ts'],
];

it('has the linter refuse the imports that cross a boundary, and no others', () => {
  const root = mkdtempDisposableSync(join(tmpdir(), 'rookery-lint-'));
  cpSync(packagePath('.oxlintrc.json'), join(root.path, '.oxlintrc.json'));
  symlinkSync(packagePath('node_modules'), join(root.path, 'node_modules'));
  const files = [...REFUSED, ...ALLOWED].map(([file, source]) => {
    mkdirSync(dirname(join(root.path, file)), { recursive: true });
    writeFileSync(join(root.path, file), `import { x } from '${source}';\nexport const y = x;\n`);
    return file;
  });

  const { stdout } = spawnSync(packagePath('node_modules/.bin/oxlint'), ['-f', 'json', ...files], {
    cwd: root.path,
    encoding: 'utf8',
  });
  root.remove();

  const refused = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
    .map(({ filename }) => filename);
  expect(new Set(refused)).toEqual(new Set(REFUSED.map(([file]) => file)));
});
