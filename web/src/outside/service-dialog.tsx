import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  OutsideServicesDocument,
  SaveOutsideServiceDocument,
  type OutsideKind,
  type OutsideProvider,
  type OutsideServiceFragment,
} from '../generated/graphql.ts';
import { t as models } from '../models/strings.ts';
import { TestButton } from '../models/test-button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { purpose, t } from './strings.ts';
import { useServiceTest } from './use-service-test.ts';

const providers: Record<OutsideKind, [OutsideProvider, ...OutsideProvider[]]> = {
  SEARCH: ['SEARXNG', 'BRAVE'],
  MAIL: ['SMTP_STARTTLS', 'SMTP_TLS', 'SMTP_PLAIN'],
  IMAGE: ['OPENAI'],
  SPEECH: ['OPENAI'],
};
const addresses: Record<OutsideProvider, string> = {
  SEARXNG: 'https://search.example.com',
  BRAVE: 'https://api.search.brave.com/res/v1',
  SMTP_STARTTLS: 'smtp.example.com:587',
  SMTP_TLS: 'smtp.example.com:465',
  SMTP_PLAIN: 'smtp.example.com:25',
  OPENAI: 'https://api.openai.com/v1',
};

interface FieldsProps {
  provider: OutsideProvider;
  saved?: OutsideServiceFragment;
}

function MailFields({ provider, saved }: FieldsProps) {
  return (
    <>
      <TextField
        label={t('server')}
        name="address"
        autoComplete="off"
        placeholder={addresses[provider]}
        defaultValue={saved?.address}
        required
      />
      <TextField
        label={t('sender')}
        name="sender"
        type="email"
        defaultValue={saved?.sender ?? ''}
        required
      />
      <FieldGrid>
        <TextField
          label={t('username')}
          name="username"
          autoComplete="off"
          placeholder={models('optional')}
          defaultValue={saved?.username ?? ''}
        />
        <TextField
          label={t('password')}
          name="key"
          type="password"
          autoComplete="new-password"
          placeholder={saved?.hasKey ? t('passwordKept') : models('optional')}
        />
      </FieldGrid>
    </>
  );
}

function ApiFields({ provider, saved }: FieldsProps) {
  const isSearxng = provider === 'SEARXNG';
  return (
    <>
      <TextField
        label={t('address')}
        hint={isSearxng ? t('searxngHint') : undefined}
        name="address"
        type="url"
        placeholder={addresses[provider]}
        defaultValue={saved?.address ?? (isSearxng ? '' : addresses[provider])}
        required
      />
      {!isSearxng && (
        <TextField
          label={models('apiKey')}
          name="key"
          type="password"
          autoComplete="new-password"
          placeholder={saved?.hasKey ? models('keyKept') : ''}
        />
      )}
      {provider === 'OPENAI' && (
        <TextField
          label={models('model')}
          name="model"
          autoComplete="off"
          defaultValue={saved?.model ?? ''}
          required
        />
      )}
    </>
  );
}

interface ServiceDialogProps {
  kind: OutsideKind;
  /** Left out to set it up. */
  saved?: OutsideServiceFragment;
  onClose: () => void;
}

export function ServiceDialog({ kind, saved, onClose }: ServiceDialogProps) {
  const test = useServiceTest();
  const [provider, setProvider] = useState(saved?.provider ?? providers[kind][0]);
  const isSaved = saved?.provider === provider;
  const read = ({ text, optional }: FormValues) => ({
    kind,
    provider,
    address: optional('address'),
    model: optional('model'),
    username: optional('username'),
    sender: optional('sender'),
    key: text('key'),
  });
  return (
    <FormDialog
      title={t(kind)}
      description={purpose(kind)}
      submitLabel={common('save')}
      actions={
        <TestButton isRunning={test.isRunning} onTest={(values) => test.run(read(values))} />
      }
      onSubmit={(values) =>
        mutate(SaveOutsideServiceDocument, { input: read(values) }, [OutsideServicesDocument])
      }
      onClose={onClose}
    >
      <div className="contents" onChange={test.clear}>
        {providers[kind].length > 1 && (
          <SelectField
            label={t(kind === 'MAIL' ? 'encryption' : 'provider')}
            options={optionsOf(providers[kind], t)}
            value={provider}
            onChange={setProvider}
          />
        )}
        {kind === 'MAIL' ? (
          <MailFields provider={provider} saved={saved} />
        ) : (
          <ApiFields key={provider} provider={provider} saved={isSaved ? saved : undefined} />
        )}
      </div>
      {test.verdict && <Notice {...test.verdict} />}
    </FormDialog>
  );
}
