import { Controller } from '@nestjs/common';
import {
  type Call,
  checkModel,
  createModel,
  deleteModel,
  getModels,
  listModelProviders,
  listModels,
  prepareRun,
  setModelRoute,
  testModel,
  updateModel,
} from '#libs/contracts';
import { providers } from '#libs/models';
import { Handle } from '#libs/runtime';
import { ModelTester } from './model-tester.ts';
import { ModelsService } from './models.service.ts';

@Controller()
export class ModelsHandlers {
  constructor(
    private readonly models: ModelsService,
    private readonly tester: ModelTester,
  ) {}

  @Handle(listModelProviders)
  listModelProviders() {
    return providers.filter(({ hidden }) => !hidden);
  }

  @Handle(listModels)
  listModels(call: Call<typeof listModels>) {
    return this.models.list(call.actor);
  }

  @Handle(getModels)
  getModels(call: Call<typeof getModels>) {
    return this.models.get(call.actor, call.input.ids);
  }

  @Handle(checkModel)
  checkModel(call: Call<typeof checkModel>) {
    return this.models.check(call);
  }

  @Handle(prepareRun)
  prepareRun(call: Call<typeof prepareRun>) {
    return this.models.prepareRun(call);
  }

  @Handle(createModel)
  createModel(call: Call<typeof createModel>) {
    return this.models.create(call);
  }

  @Handle(updateModel)
  updateModel(call: Call<typeof updateModel>) {
    return this.models.update(call);
  }

  @Handle(deleteModel)
  deleteModel(call: Call<typeof deleteModel>) {
    return this.models.delete(call);
  }

  @Handle(setModelRoute)
  setModelRoute(call: Call<typeof setModelRoute>) {
    return this.models.setRoute(call);
  }

  @Handle(testModel)
  testModel(call: Call<typeof testModel>) {
    return this.tester.test(call);
  }
}
