import { Link, useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { PageBody, PageHeader } from '../frame/page.tsx';
import {
  CreateSkillDocument,
  SkillPageDocument,
  UpdateSkillDocument,
  type SkillPageQuery,
} from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { buttonClass } from '../ui/button.tsx';
import { FieldGrid, optionsOf, SelectField, TextAreaField, TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { NoAccess } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

export type OpenSkill = SkillPageQuery['skill'];

export function SharingField() {
  const options = optionsOf(['onlyMe', 'wholeTeam'] as const, t);
  return <SelectField label={t('who')} name="who" options={options} />;
}

export const isShared = ({ text }: FormValues) => text('who') === 'wholeTeam';

export function SkillForm({ skill }: { skill?: OpenSkill }) {
  const navigate = useNavigate();
  // The version that the fields were filled from, whatever is read later.
  const [ifVersion] = useState(skill?.version);
  const save = async (values: FormValues) => {
    const { text } = values;
    const fields = {
      name: text('name'),
      description: text('description'),
      instructions: text('instructions'),
    };
    const saved = skill
      ? (
          await mutate(UpdateSkillDocument, { input: { id: skill.id, ifVersion, ...fields } }, [
            SkillPageDocument,
          ])
        ).updateSkill
      : (await mutate(CreateSkillDocument, { input: { ...fields, shared: isShared(values) } }))
          .createSkill;
    await navigate({ to: '/skills/$skillId', params: { skillId: saved.id }, replace: true });
  };
  const cancel = (
    <Link
      to={skill ? '.' : '/skills'}
      className={buttonClass({ variant: 'ghost', size: 'medium' })}
    >
      {common('cancel')}
    </Link>
  );
  return (
    <PageBody>
      <Form submitLabel={skill ? common('save') : t('create')} actions={cancel} onSubmit={save}>
        <FieldGrid>
          <TextField
            label={common('name')}
            hint={t('nameHint')}
            name="name"
            defaultValue={skill?.name}
            placeholder="release-notes"
            maxLength={64}
            autoComplete="off"
            autoFocus={!skill}
            required
          />
          {!skill && <SharingField />}
        </FieldGrid>
        <TextAreaField
          label={t('description')}
          hint={t('descriptionHint')}
          name="description"
          defaultValue={skill?.content.description}
          className="control field-sizing-content min-h-14 resize-none py-1.5"
          required
        />
        <TextAreaField
          label={t('instructions')}
          hint={t('instructionsHint')}
          name="instructions"
          defaultValue={skill?.content.instructions}
          className="control field-sizing-content min-h-72 resize-none py-1.5 font-mono"
          required
        />
      </Form>
    </PageBody>
  );
}

export function NewSkillPage() {
  return (
    <>
      <PageHeader title={t('newSkill')} parent="skills" />
      {useViewer().canEdit ? <SkillForm /> : <NoAccess />}
    </>
  );
}
