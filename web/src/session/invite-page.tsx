import { useQuery } from '@apollo/client/react';
import { Link } from '@tanstack/react-router';
import { mutate } from '../api/client.ts';
import { describeError, errorCode } from '../api/errors.ts';
import {
  AcceptInviteDocument,
  InvitePreviewDocument,
  SignInDocument,
  ViewerDocument,
} from '../generated/graphql.ts';
import { buttonClass } from '../ui/button.tsx';
import { TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { EntryScreen, PasswordField, useLinkToken } from './entry-screen.tsx';
import { t } from './strings.ts';
import { restartAt } from './viewer.ts';

function BrokenInvite({ error }: { error: unknown }) {
  const isRefused = ['NOT_FOUND', 'INVALID'].includes(errorCode(error));
  const words = isRefused
    ? { title: t('badInvite'), description: t('badInviteHint') }
    : describeError(error);
  return (
    <EntryScreen {...words}>
      <Link to="/sign-in" className={`${buttonClass({ size: 'medium' })} w-full`}>
        {t('signIn')}
      </Link>
    </EntryScreen>
  );
}

export function InvitePage() {
  const token = useLinkToken();
  const { data, error } = useQuery(InvitePreviewDocument, { variables: { token } });
  const signedInAs = useQuery(ViewerDocument).data?.viewer.user.email;
  if (error) return <BrokenInvite error={error} />;
  if (!data) return null;

  const { teamName, email, hasAccount } = data.invitePreview;
  const mustSignIn = hasAccount && signedInAs !== email;
  const accept = async ({ text }: FormValues) => {
    const password = text('password');
    if (mustSignIn) await mutate(SignInDocument, { input: { email, password } });
    await mutate(AcceptInviteDocument, { input: { token, name: text('name'), password } });
    restartAt();
  };
  const description = hasAccount ? (mustSignIn ? t('joinExisting') : '') : t('joinNew');
  return (
    <EntryScreen title={t('joinTitle', { team: teamName })} description={description}>
      <Form look="wide" submitLabel={t('join')} onSubmit={accept}>
        <TextField label={t('email')} value={email} autoComplete="username" readOnly />
        {!hasAccount && (
          <TextField label={t('yourName')} name="name" autoComplete="name" required autoFocus />
        )}
        {(mustSignIn || !hasAccount) && <PasswordField isNew={!hasAccount} />}
      </Form>
    </EntryScreen>
  );
}
