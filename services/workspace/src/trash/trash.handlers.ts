import { Controller } from '@nestjs/common';
import { type Call, deleteItems, listTrash, purgeItems, restoreItems } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { TrashService } from './trash.service.ts';

@Controller()
export class TrashHandlers {
  constructor(private readonly trash: TrashService) {}

  @Handle(deleteItems)
  deleteItems(call: Call<typeof deleteItems>) {
    return this.trash.delete(call);
  }

  @Handle(listTrash)
  listTrash(call: Call<typeof listTrash>) {
    return this.trash.list(call);
  }

  @Handle(purgeItems)
  purgeItems(call: Call<typeof purgeItems>) {
    return this.trash.purge(call);
  }

  @Handle(restoreItems)
  restoreItems(call: Call<typeof restoreItems>) {
    return this.trash.restore(call);
  }
}
