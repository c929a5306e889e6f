import { useQuery } from '@apollo/client/react';
import { Navigate, useSearch } from '@tanstack/react-router';
import { mutate } from '../api/client.ts';
import { DeploymentDocument, SignInDocument } from '../generated/graphql.ts';
import { TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { EntryScreen, PasswordField } from './entry-screen.tsx';
import { t } from './strings.ts';
import { restartAt } from './viewer.ts';

export function SignInPage() {
  const { next } = useSearch({ from: '/sign-in' });
  const { data } = useQuery(DeploymentDocument);
  if (data?.deployment.needsSetup) return <Navigate to="/setup" replace />;
  const signIn = async ({ text }: FormValues) => {
    await mutate(SignInDocument, { input: { email: text('email'), password: text('password') } });
    restartAt(next);
  };
  return (
    <EntryScreen title={t('signInTitle')} description={t('signInHint')}>
      <Form look="wide" submitLabel={t('signIn')} onSubmit={signIn}>
        <TextField
          label={t('email')}
          name="email"
          type="email"
          autoComplete="username"
          required
          autoFocus
        />
        <PasswordField />
      </Form>
    </EntryScreen>
  );
}
