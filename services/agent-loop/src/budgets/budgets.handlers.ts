import { Controller } from '@nestjs/common';
import { type Call, deleteBudget, listBudgets, listSpending, setBudget } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BudgetsService } from './budgets.service.ts';

@Controller()
export class BudgetsHandlers {
  constructor(private readonly budgets: BudgetsService) {}

  @Handle(listBudgets)
  list({ actor }: Call<typeof listBudgets>) {
    return this.budgets.list(actor);
  }

  @Handle(setBudget)
  set(call: Call<typeof setBudget>) {
    return this.budgets.set(call);
  }

  @Handle(deleteBudget)
  delete({ actor, input }: Call<typeof deleteBudget>) {
    return this.budgets.delete(actor, input.id);
  }

  @Handle(listSpending)
  spending(call: Call<typeof listSpending>) {
    return this.budgets.spending(call);
  }
}
