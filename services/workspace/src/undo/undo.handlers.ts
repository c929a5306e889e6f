import { Controller } from '@nestjs/common';
import { type Call, revertChanges } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { UndoService } from './undo.service.ts';

@Controller()
export class UndoHandlers {
  constructor(private readonly undo: UndoService) {}

  @Handle(revertChanges)
  revertChanges(call: Call<typeof revertChanges>) {
    return this.undo.revert(call);
  }
}
