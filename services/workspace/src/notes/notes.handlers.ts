import { Controller } from '@nestjs/common';
import {
  type Call,
  createNote,
  getNotes,
  getNoteVersion,
  listNotes,
  readNote,
  saveNote,
  updateNote,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { NoteReads } from './note-reads.ts';
import { NotesService } from './notes.service.ts';

@Controller()
export class NotesHandlers {
  constructor(
    private readonly reads: NoteReads,
    private readonly notes: NotesService,
  ) {}

  @Handle(getNotes)
  getNotes({ actor, input }: Call<typeof getNotes>) {
    return this.reads.get(actor, input.ids);
  }

  @Handle(listNotes)
  listNotes(call: Call<typeof listNotes>) {
    return this.reads.list(call);
  }

  @Handle(readNote)
  readNote(call: Call<typeof readNote>) {
    return this.reads.read(call);
  }

  @Handle(getNoteVersion)
  getNoteVersion({ actor, input }: Call<typeof getNoteVersion>) {
    return this.reads.version(actor, input.id);
  }

  @Handle(createNote)
  createNote(call: Call<typeof createNote>) {
    return this.notes.create(call);
  }

  @Handle(updateNote)
  updateNote(call: Call<typeof updateNote>) {
    return this.notes.update(call);
  }

  @Handle(saveNote)
  saveNote(call: Call<typeof saveNote>) {
    return this.notes.save(call);
  }
}
