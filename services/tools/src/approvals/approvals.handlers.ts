import { Controller } from '@nestjs/common';
import {
  type Call,
  decideApproval,
  forgetApprovals,
  getApprovals,
  listPendingApprovals,
  withdrawApprovals,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ApprovalsService } from './approvals.service.ts';

@Controller()
export class ApprovalsHandlers {
  constructor(private readonly approvals: ApprovalsService) {}

  @Handle(getApprovals)
  getApprovals({ actor, input }: Call<typeof getApprovals>) {
    return this.approvals.get(actor, input.ids);
  }

  @Handle(listPendingApprovals)
  listPendingApprovals({ actor, input }: Call<typeof listPendingApprovals>) {
    return this.approvals.pendingIn(actor, input.runIds);
  }

  @Handle(decideApproval)
  decideApproval(call: Call<typeof decideApproval>) {
    return this.approvals.decide(call);
  }

  @Handle(forgetApprovals)
  forgetApprovals({ actor, input }: Call<typeof forgetApprovals>) {
    return this.approvals.forget(actor, input.runIds);
  }

  @Handle(withdrawApprovals)
  withdrawApprovals(call: Call<typeof withdrawApprovals>) {
    return this.approvals.withdraw(call);
  }
}
