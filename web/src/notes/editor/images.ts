import type { Editor } from '@tiptap/core';
import { pick } from '../../files/picking.ts';
import { sendFile } from '../../files/send-file.ts';
import { attempt, showToast } from '../../ui/toasts.tsx';
import { t } from '../strings.ts';

/** Attaches the files to the note, so that its readers may see them, and shows them at the cursor. */
export function insertFiles(editor: Editor, noteId: string, files: Iterable<File>): void {
  const insertAll = async (all: File[]) => {
    for (const file of all) {
      showToast(t('uploading', { name: file.name }));
      const { id } = await sendFile(file, { attachTo: noteId });
      if (editor.isDestroyed) continue;
      editor.commands.insertContentAt(
        editor.state.selection.to,
        /^image\/(png|jpeg|gif|webp|avif)$/.test(file.type)
          ? { type: 'image', attrs: { src: `/files/${id}`, alt: file.name } }
          : { type: 'itemLink', attrs: { path: `/file/${id}`, label: file.name } },
      );
    }
  };
  attempt(insertAll([...files]));
}

export function chooseImages(editor: Editor, noteId: string): void {
  pick('files', (picked) =>
    insertFiles(
      editor,
      noteId,
      picked.flatMap(({ file }) => file ?? []),
    ),
  );
}
