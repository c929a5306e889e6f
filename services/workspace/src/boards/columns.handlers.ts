import { Controller } from '@nestjs/common';
import {
  type Call,
  createColumn,
  deleteColumn,
  getColumns,
  listColumns,
  updateColumn,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BoardReads } from './board-reads.service.ts';
import { ColumnsService } from './columns.service.ts';

@Controller()
export class ColumnsHandlers {
  constructor(
    private readonly columns: ColumnsService,
    private readonly reads: BoardReads,
  ) {}

  @Handle(getColumns)
  getColumns({ actor, input }: Call<typeof getColumns>) {
    return this.reads.columns(actor, input.ids);
  }

  @Handle(listColumns)
  listColumns({ actor, input }: Call<typeof listColumns>) {
    return this.reads.columnsOf(actor, input.projectIds);
  }

  @Handle(createColumn)
  createColumn(call: Call<typeof createColumn>) {
    return this.columns.create(call);
  }

  @Handle(updateColumn)
  updateColumn(call: Call<typeof updateColumn>) {
    return this.columns.update(call);
  }

  @Handle(deleteColumn)
  deleteColumn(call: Call<typeof deleteColumn>) {
    return this.columns.delete(call);
  }
}
