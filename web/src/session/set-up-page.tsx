import { useQuery } from '@apollo/client/react';
import { Navigate } from '@tanstack/react-router';
import { mutate } from '../api/client.ts';
import { DeploymentDocument, SetUpDocument } from '../generated/graphql.ts';
import { TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { EntryScreen, PasswordField, useLinkToken } from './entry-screen.tsx';
import { t } from './strings.ts';
import { restartAt } from './viewer.ts';

export function SetUpPage() {
  const token = useLinkToken();
  const { data } = useQuery(DeploymentDocument);
  if (data?.deployment.needsSetup === false) return <Navigate to="/" replace />;
  if (!token) return <EntryScreen title={t('needsLink')} description={t('needsLinkHint')} />;
  const setUp = async ({ text }: FormValues) => {
    const input = {
      token,
      name: text('name'),
      teamName: text('teamName'),
      email: text('email'),
      password: text('password'),
    };
    await mutate(SetUpDocument, { input });
    restartAt();
  };
  return (
    <EntryScreen title={t('setUpTitle')} description={t('setUpHint')}>
      <Form look="wide" submitLabel={t('createAccount')} onSubmit={setUp}>
        <TextField label={t('yourName')} name="name" autoComplete="name" required autoFocus />
        <TextField label={t('teamName')} name="teamName" autoComplete="organization" required />
        <TextField label={t('email')} name="email" type="email" autoComplete="username" required />
        <PasswordField isNew />
      </Form>
    </EntryScreen>
  );
}
