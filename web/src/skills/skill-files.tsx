import { useQuery } from '@apollo/client/react';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import { FileText, Plus } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { ApiError } from '../api/errors.ts';
import { Rows, Section } from '../frame/page.tsx';
import { SkillFileDocument, SkillPageDocument, UpdateSkillDocument } from '../generated/graphql.ts';
import { formatBytes } from '../i18n/format.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { Verbatim } from '../ui/disclosure.tsx';
import { TextAreaField, TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import type { OpenSkill } from './skill-form.tsx';
import { t } from './strings.ts';

interface FilesProps {
  skill: OpenSkill;
  /** Set when an earlier version is on show, which cannot be changed. */
  oldVersion?: number;
}

function write({ id, version }: OpenSkill, path: string, text: string | null) {
  const input = { id, ifVersion: version, files: [{ path, text }] };
  return mutate(UpdateSkillDocument, { input }, [SkillPageDocument]);
}

function ContentField({ text }: { text?: string }) {
  return (
    <TextAreaField
      label={t('text')}
      name="text"
      defaultValue={text}
      spellCheck={false}
      className="control field-sizing-content max-h-96 min-h-48 resize-none py-1.5 font-mono text-xs"
    />
  );
}

function FileDialog({
  skill,
  oldVersion,
  path,
  onClose,
}: FilesProps & { path: string; onClose: () => void }) {
  const variables = { id: skill.id, path, version: oldVersion };
  const result = useQuery(SkillFileDocument, { variables, fetchPolicy: 'no-cache' });
  const canEdit = skill.editable && !oldVersion;
  const save = (text: string | null) => write(skill, path, text).then(onClose);
  const remove = canEdit && path !== 'SKILL.md' && (
    <Button size="medium" className="mr-auto" onClick={() => attempt(save(null))}>
      {common('remove')}
    </Button>
  );
  return (
    <Dialog title={path} onClose={onClose} holdsInput={canEdit}>
      <Loaded result={result}>
        {({ skill: { fileText } }) => {
          const close = (
            <Button size="medium" variant="ghost" onClick={onClose}>
              {common('close')}
            </Button>
          );
          return canEdit && fileText !== null ? (
            <Form
              submitLabel={common('save')}
              actions={
                <>
                  {remove}
                  {close}
                </>
              }
              onSubmit={({ text }) => save(text('text'))}
            >
              <ContentField text={fileText} />
            </Form>
          ) : (
            <div className="flex flex-col gap-4">
              {fileText === null ? (
                <p className="text-muted">{t('notText')}</p>
              ) : (
                <Verbatim text={fileText} />
              )}
              <div className="flex justify-end">
                {remove}
                {close}
              </div>
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function NewFileDialog({ skill, onClose }: { skill: OpenSkill; onClose: () => void }) {
  const add = async ({ text }: FormValues) => {
    const path = text('path').trim();
    if (skill.content.files.some((file) => file.path === path))
      throw new ApiError('INVALID', t('pathTaken'));
    await write(skill, path, text('text'));
  };
  return (
    <FormDialog title={t('addFile')} submitLabel={common('save')} onSubmit={add} onClose={onClose}>
      <TextField label={t('path')} hint={t('pathHint')} name="path" autoComplete="off" required />
      <ContentField />
    </FormDialog>
  );
}

export function SkillFiles(props: FilesProps) {
  const { skill, oldVersion } = props;
  const { file } = useSearch({ from: '/app/skills/$skillId' });
  const navigate = useNavigate({ from: '/skills/$skillId' });
  const [isAdding, setAdding] = useState(false);
  const close = () => void navigate({ search: (old) => ({ ...old, file: undefined }) });
  const add = skill.editable && !oldVersion && (
    <Button onClick={() => setAdding(true)}>
      <Plus />
      {t('addFile')}
    </Button>
  );
  return (
    <Section title={common('files')} description={t('filesHint')} action={add}>
      <Rows>
        {skill.content.files.map(({ path, sizeBytes }) => (
          <Link
            key={path}
            from="/skills/$skillId"
            search={(old) => ({ ...old, file: path })}
            className="row min-h-9 px-4 hover:bg-hover"
          >
            <FileText className="text-muted" />
            <span className="truncate">{path}</span>
            <span className="ml-auto shrink-0 text-xs text-muted">{formatBytes(sizeBytes)}</span>
          </Link>
        ))}
      </Rows>
      {file && <FileDialog {...props} path={file} onClose={close} />}
      {isAdding && <NewFileDialog skill={skill} onClose={() => setAdding(false)} />}
    </Section>
  );
}
