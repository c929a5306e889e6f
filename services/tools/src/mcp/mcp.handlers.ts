import { Controller } from '@nestjs/common';
import { type Call, callMcpTool, checkMcpServer, createMcpServer } from '#libs/contracts';
import { deleteMcpServer, getBrowserSettings, listMcpServers } from '#libs/contracts';
import { setBrowserSettings, setMcpAccess, updateMcpServer, useBrowser } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BrowserService } from './browser.service.ts';
import { CallsService } from './calls.service.ts';
import { Results } from './results.ts';
import { ServersService } from './servers.service.ts';
import { atReplica, Sessions, THIS_REPLICA } from './sessions.ts';

export const mcpProviders = [ServersService, CallsService, BrowserService, Sessions, Results];

@Controller()
export class McpHandlers {
  constructor(
    private readonly servers: ServersService,
    private readonly calls: CallsService,
    private readonly browser: BrowserService,
  ) {}

  @Handle(listMcpServers)
  listMcpServers({ actor }: Call<typeof listMcpServers>) {
    return this.servers.list(actor);
  }

  @Handle(createMcpServer)
  createMcpServer(call: Call<typeof createMcpServer>) {
    return this.servers.create(call);
  }

  @Handle(updateMcpServer)
  updateMcpServer(call: Call<typeof updateMcpServer>) {
    return this.servers.update(call);
  }

  @Handle(deleteMcpServer)
  deleteMcpServer(call: Call<typeof deleteMcpServer>) {
    return this.servers.delete(call);
  }

  @Handle(setMcpAccess)
  setMcpAccess(call: Call<typeof setMcpAccess>) {
    return this.servers.setAccess(call);
  }

  @Handle(checkMcpServer)
  checkMcpServer(call: Call<typeof checkMcpServer>) {
    return this.calls.check(call);
  }

  @Handle(callMcpTool)
  callMcpTool(call: Call<typeof callMcpTool>) {
    return this.calls.call(call);
  }

  @Handle(atReplica(callMcpTool, THIS_REPLICA))
  callHeldMcpTool(call: Call<typeof callMcpTool>) {
    return this.calls.call(call);
  }

  @Handle(getBrowserSettings)
  getBrowserSettings({ actor }: Call<typeof getBrowserSettings>) {
    return this.browser.get(actor);
  }

  @Handle(setBrowserSettings)
  setBrowserSettings({ actor, input }: Call<typeof setBrowserSettings>) {
    return this.browser.set(actor, input);
  }

  @Handle(useBrowser)
  useBrowser(call: Call<typeof useBrowser>) {
    return this.browser.use(call);
  }

  @Handle(atReplica(useBrowser, THIS_REPLICA))
  useHeldBrowser(call: Call<typeof useBrowser>) {
    return this.browser.use(call);
  }
}
