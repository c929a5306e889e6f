import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { sendFile } from '../files/send-file.ts';
import {
  ImportSkillsDocument,
  SkillsDocument,
  type ImportSkillsMutation,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Verbatim } from '../ui/disclosure.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { isShared, SharingField } from './skill-form.tsx';
import { t } from './strings.ts';

type Imported = ImportSkillsMutation['importSkills'];

function Report({ skills, skipped, onClose }: Imported & { onClose: () => void }) {
  return (
    <div className="flex flex-col gap-4">
      <Notice
        tone={skipped.length > 0 ? 'warning' : 'success'}
        title={t('imported', { count: skills.length })}
        description={skills.map(({ name }) => name).join(', ')}
      />
      {skipped.length > 0 && <Verbatim label={t('leftOut')} text={skipped.join('\n')} />}
      <Button size="medium" className="self-end" onClick={onClose} autoFocus>
        {common('close')}
      </Button>
    </div>
  );
}

export function ImportSkillsDialog({ onClose }: { onClose: () => void }) {
  const [from, setFrom] = useState<'zip' | 'git'>('zip');
  const [imported, setImported] = useState<Imported | null>(null);
  const submit = async (values: FormValues, form: HTMLFormElement) => {
    const file = new FormData(form).get('file');
    const source =
      file instanceof File
        ? { fileId: (await sendFile(file, {})).id }
        : { gitUrl: values.text('gitUrl') };
    const input = { ...source, shared: isShared(values) };
    setImported((await mutate(ImportSkillsDocument, { input }, [SkillsDocument])).importSkills);
  };
  const cancel = (
    <Button size="medium" variant="ghost" onClick={onClose}>
      {common('cancel')}
    </Button>
  );
  return (
    <Dialog title={t('importSkills')} description={t('importHint')} onClose={onClose} holdsInput>
      {imported ? (
        <Report {...imported} onClose={onClose} />
      ) : (
        <Form submitLabel={t('import')} actions={cancel} onSubmit={submit}>
          <FieldGrid>
            <SelectField
              label={t('from')}
              options={optionsOf(['zip', 'git'] as const, t)}
              value={from}
              onChange={setFrom}
            />
            <SharingField />
          </FieldGrid>
          {from === 'zip' ? (
            <TextField
              key={from}
              label={t('file')}
              name="file"
              type="file"
              accept=".zip,.skill,.md"
              className="rounded-lg border border-dashed border-line-strong p-4 text-muted file:mr-3 file:font-medium file:text-ink hover:bg-hover"
              required
            />
          ) : (
            <TextField
              key={from}
              label={t('gitUrl')}
              hint={t('gitUrlHint')}
              name="gitUrl"
              type="url"
              placeholder="https://"
              autoComplete="off"
              required
            />
          )}
        </Form>
      )}
    </Dialog>
  );
}
