import { closeFrameDialog } from '../frame/frame-state.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { TextAreaField } from '../ui/fields.tsx';
import { common } from '../ui/strings.ts';
import { showToast } from '../ui/toasts.tsx';
import { createNote } from './note-data.ts';
import { t } from './strings.ts';

const TITLE_LENGTH = 80;

/** A first line that is too long for a title stays in the text as well. */
async function capture(text: string): Promise<void> {
  const [line = '', ...rest] = text.trim().split('\n');
  const title = line.replace(/^#+ /, '').slice(0, TITLE_LENGTH).trim() || t('untitled');
  const markdown = (line.length > TITLE_LENGTH ? text : rest.join('\n')).trim();
  await createNote({ title, markdown });
  showToast(t('captured', { name: title }));
}

export function QuickNoteDialog() {
  return (
    <FormDialog
      title={common('quickNote')}
      submitLabel={common('save')}
      onClose={closeFrameDialog}
      onSubmit={({ text }) => capture(text('text'))}
    >
      <TextAreaField
        label={t('text')}
        hint={t('captureHint')}
        name="text"
        rows={6}
        required
        onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) => {
          if (key === 'Enter' && (metaKey || ctrlKey)) currentTarget.form?.requestSubmit();
        }}
      />
    </FormDialog>
  );
}
