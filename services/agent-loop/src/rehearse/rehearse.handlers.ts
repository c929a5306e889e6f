import { Controller } from '@nestjs/common';
import {
  type Call,
  cancelRehearsal,
  createTestSet,
  deleteTestCase,
  deleteTestSet,
  getRehearsal,
  getTestSet,
  listRehearsalResults,
  listRehearsals,
  listTestCases,
  listTestSets,
  renameTestSet,
  saveTestCase,
  startRehearsal,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { RehearsalsService } from './rehearsals.service.ts';
import { TestSetsService } from './test-sets.service.ts';

@Controller()
export class RehearseHandlers {
  constructor(
    private readonly rehearsals: RehearsalsService,
    private readonly sets: TestSetsService,
  ) {}

  @Handle(listTestSets)
  listTestSets({ actor }: Call<typeof listTestSets>) {
    return this.sets.list(actor);
  }

  @Handle(getTestSet)
  getTestSet({ actor, input }: Call<typeof getTestSet>) {
    return this.sets.get(actor, input.id);
  }

  @Handle(createTestSet)
  createTestSet({ actor, input }: Call<typeof createTestSet>) {
    return this.sets.create(actor, input.name);
  }

  @Handle(renameTestSet)
  renameTestSet({ actor, input }: Call<typeof renameTestSet>) {
    return this.sets.rename(actor, input);
  }

  @Handle(deleteTestSet)
  deleteTestSet({ actor, input }: Call<typeof deleteTestSet>) {
    return this.sets.delete(actor, input.id);
  }

  @Handle(listTestCases)
  listTestCases({ actor, input }: Call<typeof listTestCases>) {
    return this.sets.cases(actor, input.id);
  }

  @Handle(saveTestCase)
  saveTestCase(call: Call<typeof saveTestCase>) {
    return this.sets.saveCase(call);
  }

  @Handle(deleteTestCase)
  deleteTestCase({ actor, input }: Call<typeof deleteTestCase>) {
    return this.sets.deleteCase(actor, input.id);
  }

  @Handle(startRehearsal)
  startRehearsal(call: Call<typeof startRehearsal>) {
    return this.rehearsals.start(call);
  }

  @Handle(getRehearsal)
  getRehearsal({ actor, input }: Call<typeof getRehearsal>) {
    return this.rehearsals.get(actor, input.id);
  }

  @Handle(listRehearsals)
  listRehearsals({ actor, input }: Call<typeof listRehearsals>) {
    return this.rehearsals.list(actor, input.id);
  }

  @Handle(listRehearsalResults)
  listRehearsalResults({ actor, input }: Call<typeof listRehearsalResults>) {
    return this.rehearsals.results(actor, input.id);
  }

  @Handle(cancelRehearsal)
  cancelRehearsal({ actor, input }: Call<typeof cancelRehearsal>) {
    return this.rehearsals.cancel(actor, input.id);
  }
}
