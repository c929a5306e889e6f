import { Controller } from '@nestjs/common';
import { type Call, linkItems, listRelated } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { LinksService } from './links.service.ts';

@Controller()
export class LinksHandlers {
  constructor(private readonly links: LinksService) {}

  @Handle(linkItems)
  linkItems(call: Call<typeof linkItems>) {
    return this.links.link(call);
  }

  @Handle(listRelated)
  listRelated({ actor, input }: Call<typeof listRelated>) {
    return this.links.related(actor, input.id);
  }
}
