import { Controller } from '@nestjs/common';
import { type Call, linkItems, listRelated } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ItemRefs } from '../changes/item-refs.ts';
import { LinksService } from './links.service.ts';

@Controller()
export class LinksHandlers {
  constructor(
    private readonly links: LinksService,
    private readonly refs: ItemRefs,
  ) {}

  @Handle(linkItems)
  async linkItems(call: Call<typeof linkItems>) {
    const { actor, input } = call;
    const ends = {
      id: await this.refs.id(actor, input.id),
      toIds: await this.refs.ids(actor, input.toIds),
    };
    return this.links.link({ ...call, input: { ...input, ...ends } });
  }

  @Handle(listRelated)
  async listRelated({ actor, input }: Call<typeof listRelated>) {
    return this.links.related(actor, await this.refs.id(actor, input.id));
  }
}
