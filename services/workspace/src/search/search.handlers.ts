import { Controller } from '@nestjs/common';
import {
  type Call,
  countUnpublished,
  listSearchable,
  readItemTexts,
  readSpeakerNames,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Db } from '../db.ts';
import { ItemTexts } from './item-texts.ts';

@Controller()
export class SearchHandlers {
  constructor(
    private readonly db: Db,
    private readonly texts: ItemTexts,
  ) {}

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
