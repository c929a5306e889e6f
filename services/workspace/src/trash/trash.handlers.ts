import { Controller } from '@nestjs/common';
import { type Call, deleteItems, listTrash, purgeItems, restoreItems } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { ItemRefs } from '../changes/item-refs.ts';
import { TrashService } from './trash.service.ts';

@Controller()
export class TrashHandlers {
  constructor(
    private readonly trash: TrashService,
    private readonly refs: ItemRefs,
  ) {}

  @Handle(deleteItems)
  async deleteItems(call: Call<typeof deleteItems>) {
    return this.trash.delete(await this.refs.inCall(call));
  }

  @Handle(listTrash)
  listTrash(call: Call<typeof listTrash>) {
    return this.trash.list(call);
  }

  @Handle(purgeItems)
  async purgeItems(call: Call<typeof purgeItems>) {
    return this.trash.purge(await this.refs.inCall(call));
  }

  @Handle(restoreItems)
  async restoreItems(call: Call<typeof restoreItems>) {
    return this.trash.restore(await this.refs.inCall(call));
  }
}
