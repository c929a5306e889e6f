import { Module } from '@nestjs/common';
import type { Operation } from '#libs/contracts';
import { provideOutbound } from '#libs/outbound';
import { Bus, type Service } from '#libs/runtime';
import { KeyVault } from '#libs/secrets';
import { Outbox, providePostgres } from '#libs/storage';
import { ApprovalWrites } from './approvals/approval-writes.ts';
import { ApprovalsHandlers } from './approvals/approvals.handlers.ts';
import { ApprovalsService } from './approvals/approvals.service.ts';
import { Consent } from './approvals/consent.ts';
import { Db } from './db.ts';
import { Claims } from './gate/claims.ts';
import { GateHandlers } from './gate/gate.handlers.ts';
import { Gate } from './gate/gate.ts';
import { builtInOperations, Registry } from './registry/registry.ts';
import { settings } from './settings.ts';

@Module({
  controllers: [GateHandlers, ApprovalsHandlers],
  providers: [
    providePostgres('tools'),
    Db,
    Outbox,
    KeyVault,
    provideOutbound,
    ApprovalWrites,
    ApprovalsService,
    Consent,
    Claims,
    Gate,
  ],
})
class ToolsModule {}

/** The tools service, with these operations as tools beside the built-in ones. */
export function toolsService(operations: Operation[]): Service {
  const useFactory = (bus: Bus) => new Registry([...builtInOperations(), ...operations], bus);
  const module = {
    module: ToolsModule,
    providers: [{ provide: Registry, inject: [Bus], useFactory }],
  };
  return { name: 'tools', settings, module };
}

export const service = toolsService([]);
