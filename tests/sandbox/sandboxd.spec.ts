import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { dirname, join } from 'node:path';
import { getSandboxStatus } from '#libs/contracts';
import { condaProgram } from '#libs/programs';
import { startStack } from '#libs/testing';
import { service as sandboxd } from '../../services/sandboxd/src/index.ts';
import { FIRST_USE_MS } from './driver-suite.ts';
import { spawnSandboxd } from './sandboxd-process.ts';
import { expectRejection, newSandbox, sh } from './sandboxes.ts';

let stack, stop;

async function start(env = {}) {
  await stack.start(sandboxd, env);
  stop = () => stack.stopService(sandboxd);
}

beforeAll(async () => (stack = await startStack([])));
afterEach(() => stop());
afterAll(() => stack.stop());

it(
  'has the listed programs, and draws Chinese labels',
  async () => {
    await start();
    const box = newSandbox(stack.bus);
    await box.writeFile(
      'report.py',
      `import warnings, pandas, matplotlib.pyplot as plot
warnings.filterwarnings("error", message="Glyph")
totals = pandas.DataFrame({"类别": ["图书", "玩具", "图书"], "销售": [1, 2, 4]}).groupby("类别").sum()
totals.plot.bar(title="销售 by category")
plot.savefig("chart.png")
totals.to_excel("report.xlsx")
print(pandas.read_excel("report.xlsx").values.tolist())`,
    );
    const line = `set -e; python3 report.py; node -p 6*7 | jq .; ffmpeg -v error -i chart.png chart.jpg
      git init -q -b main; git add report.py; git commit -qm Add; git ls-files; sh -c 'printf 销售 | wc -m'
      npm pkg --help > /dev/null; python3 -c 'import ssl; assert ssl.create_default_context().get_ca_certs()'`;

    expect(await sh(box, line)).toMatchObject({
      stderr: expect.not.stringContaining('findfont'),
      stdout: "[['图书', 5], ['玩具', 2]]\n42\nreport.py\n2\n",
      exitCode: 0,
    });
    expect((await box.readFile('chart.jpg')).subarray(0, 2).toString('hex')).toBe('ffd8');
  },
  FIRST_USE_MS,
);

it("carries TLS through the proxy, for each of the sandbox's clients", async () => {
  await start({ ROOKERY_ALLOW_HOSTS: '127.0.0.1' });
  const box = newSandbox(stack.bus);
  await sh(
    box,
    `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout key -out cert \
      -subj /CN=site -addext subjectAltName=IP:127.0.0.1`,
  );
  const identity = { key: await box.readFile('key'), cert: await box.readFile('cert') };
  await using site = createServer(identity, (_, response) => response.end(Buffer.alloc(3_000_000)));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${site.address().port}`;
  const line = `url=https://${host}/
    curl -sS --cacert cert $url | wc -c
    SSL_CERT_FILE=cert python3 -c "import urllib.request as web; print(len(web.urlopen('$url').read()))"
    NODE_EXTRA_CA_CERTS=cert node -e "fetch('$url').then((r) => r.bytes()).then((b) => console.log(b.length))"`;

  expect(await sh(box, line, { hosts: [host] })).toMatchObject({ stdout: '3000000\n'.repeat(3) });
});

it('shows progress on first use, can be stopped meanwhile, and says why a download failed', async () => {
  const cache = join(stack.env.ROOKERY_BLOB_DIR, 'cache');
  await mkdir(cache);
  const bubblewrap = await condaProgram({ name: 'bubblewrap', packages: ['bubblewrap'] });
  await symlink(dirname(bubblewrap), join(cache, 'bubblewrap'));
  const stuck = `#!/bin/sh\nuntil [ -e ${cache}/fail ]; do sleep 0.05; done; echo No route; exit 1`;
  await writeFile(join(cache, 'micromamba'), stuck, { mode: 0o755 });
  const env = { ...stack.env, ROOKERY_CACHE: cache, PATH: `${cache}:${process.env.PATH}` };
  stop = (await spawnSandboxd({ ...env, ROOKERY_LOG_LEVEL: 'silent' })).end;
  const [box, stopping, messages] = [newSandbox(stack.bus), new AbortController(), []];
  const onProgress = (message) => {
    messages.push(message);
    stopping.abort();
  };

  const stopped = await sh(box, 'true', {}, { onProgress, signal: stopping.signal });
  expect(stopped.reason).toBe('stopped');
  expect(messages[0]).toMatch(/^Getting Python.* s$/);

  await writeFile(join(cache, 'fail'), '');
  await expectRejection(sh(box, 'true'), 'UNAVAILABLE', 'No route');
});

it('says what to install when there is no driver, and runs nothing', async () => {
  const { ROOKERY_BLOB_DIR: folder } = stack.env;
  const DOCKER_HOST = `unix://${join(folder, 'no-engine')}`;
  await start({ ROOKERY_SANDBOX_DRIVER: 'docker', DOCKER_HOST });
  const box = newSandbox(stack.bus);

  await expectRejection(sh(box, `touch ${folder}/ran`), 'UNAVAILABLE', 'install and start Docker');
  await expectRejection(box.writeFile(`${folder}/ran`, ''), 'UNAVAILABLE', 'micromamba');

  expect(existsSync(join(folder, 'ran'))).toBe(false);
  const status = await stack.bus.call(getSandboxStatus, {});
  expect(status).toEqual({ driver: null, advice: expect.stringContaining('no-engine') });
});

it('makes room by ending an idle sandbox, and never a busy one', async () => {
  await start({ ROOKERY_SANDBOX_MAX: '1' });
  const [first, second] = [newSandbox(stack.bus), newSandbox(stack.bus)];
  await sh(first, 'touch kept /tmp/scratch');
  const busy = await second.start({ command: ['cat'], interactive: true });

  await expectRejection(sh(first, 'true'), 'RATE_LIMITED', 'busy');
  await busy.stop();
  expect(await Array.fromAsync(busy.events())).toMatchObject([{ reason: 'stopped' }]);

  expect((await sh(first, 'ls kept /tmp/scratch')).stdout).toBe('kept\n');
});

it("keeps one person's terminals to their share of the sandboxes", async () => {
  await start({ ROOKERY_SANDBOX_MAX: '8' });
  const terminalOf = randomUUID();
  const [first, second] = [1, 2].map(() => newSandbox(stack.bus, { terminalOf }));
  const busy = await first.start({ command: ['cat'], interactive: true });

  await expectRejection(sh(second, 'true'), 'RATE_LIMITED', 'Close one');
  for (const box of [first, newSandbox(stack.bus, { terminalOf: randomUUID() })]) {
    expect((await sh(box, 'true')).exitCode).toBe(0);
  }
  await busy.stop();
  await Array.fromAsync(busy.events());
  expect((await sh(second, 'true')).exitCode).toBe(0);
});

it('refuses a folder, an argument or a host that is malformed', async () => {
  await start();
  const box = newSandbox(stack.bus);
  await expectRejection(sh(newSandbox(stack.bus, { folder: '../x' }), 'true'), 'INVALID', 'folder');
  await expectRejection(sh(box, 'a\0b'), 'INVALID', 'NUL');
  await expectRejection(sh(box, 'true', { hosts: ['https://a.test/'] }), 'INVALID', 'not a host');
});
