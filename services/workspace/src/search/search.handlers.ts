import { Controller } from '@nestjs/common';
import {
  type Call,
  countUnpublished,
  getEmbeddingModel,
  listSearchable,
  openEmbeddingModel,
  readItemTexts,
  readSpeakerNames,
  removeEmbeddingModel,
  setEmbeddingModel,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Db } from '../db.ts';
import { EmbeddingModels } from './embedding-models.ts';
import { ItemTexts } from './item-texts.ts';

@Controller()
export class SearchHandlers {
  constructor(
    private readonly db: Db,
    private readonly texts: ItemTexts,
    private readonly models: EmbeddingModels,
  ) {}

  @Handle(getEmbeddingModel)
  getModel({ actor }: Call<typeof getEmbeddingModel>) {
    return this.models.get(actor);
  }

  @Handle(setEmbeddingModel)
  setModel(call: Call<typeof setEmbeddingModel>) {
    return this.models.set(call);
  }

  @Handle(removeEmbeddingModel)
  removeModel({ actor }: Call<typeof removeEmbeddingModel>) {
    return this.models.remove(actor);
  }

  @Handle(openEmbeddingModel)
  openModel({ input }: Call<typeof openEmbeddingModel>) {
    return this.models.open(input.teamId);
  }

  @Handle(readItemTexts)
  read({ input }: Call<typeof readItemTexts>) {
    return this.texts.read(input);
  }

  @Handle(listSearchable('workspace'))
  list({ input }: Call<ReturnType<typeof listSearchable>>) {
    return this.texts.list(input.teamId, input.afterId);
  }

  @Handle(countUnpublished('workspace'))
  countUnpublished({ input }: Call<ReturnType<typeof countUnpublished>>) {
    return this.texts.countUnpublished(input.teamId);
  }

  @Handle(readSpeakerNames)
  names({ input }: Call<typeof readSpeakerNames>) {
    const select = { id: true, name: true };
    return this.db.user.findMany({ where: { id: { in: input.ids } }, select });
  }
}
