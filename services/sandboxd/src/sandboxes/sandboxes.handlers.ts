import { Controller } from '@nestjs/common';
import {
  type Call,
  closeSandbox,
  getSandboxStatus,
  removeSandboxFolder,
  setSandboxHosts,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Drivers, messageOf } from '../drivers/drivers.ts';
import { Pool } from './pool.ts';

@Controller()
export class SandboxesHandlers {
  constructor(
    private readonly pool: Pool,
    private readonly drivers: Drivers,
  ) {}

  @Handle(getSandboxStatus)
  status() {
    return this.drivers.find().then(
      ({ name }) => ({ driver: name, advice: null }),
      (error: unknown) => ({ driver: null, advice: messageOf(error) }),
    );
  }

  @Handle(setSandboxHosts)
  setHosts({ input }: Call<typeof setSandboxHosts>) {
    this.pool.setHosts(input.sandbox, input.hosts);
    return null;
  }

  @Handle(closeSandbox)
  async close({ input }: Call<typeof closeSandbox>) {
    await this.pool.close(input.sandbox);
    return null;
  }

  @Handle(removeSandboxFolder)
  async removeFolder({ input }: Call<typeof removeSandboxFolder>) {
    await this.pool.removeFolder(input.folder);
    return null;
  }
}
