import { jest } from '@jest/globals';
import { startRunStack } from '../runs/studio.ts';
import { useTool } from '../skills/skills.ts';
import { addServer, serveEverything, setAccess } from './servers.ts';

it("shares one session and an admin's choices between two replicas", async () => {
  await using everything = await serveEverything();
  const stack = await startRunStack({}, { withLoop: false });
  let second;
  try {
    // Loaded afresh, it has an id of its own, as another process would.
    await jest.isolateModulesAsync(async () => {
      const { startService } = await import('#libs/runtime');
      const { service } = await import('../../services/tools/src/index.ts');
      second = await startService(service, stack.env);
    });
    const admin = await stack.newTeam();
    const server = await addServer(admin, { url: everything.url });
    const before = everything.sessions.size;
    for (let call = 0; call < 30; call++) {
      expect(await useTool(admin, 'mcp_ref_echo', { message: `n${call}` })).toContain(`n${call}`);
    }
    expect(everything.sessions.size).toBe(before + 1);

    await setAccess(admin, server, 'OFF');
    for (let call = 0; call < 30; call++) {
      expect(JSON.stringify(await admin.query('{ tools { name } }'))).not.toContain('mcp_ref');
    }
  } finally {
    await second?.stop();
    await stack.stop();
  }
}, 120_000);
