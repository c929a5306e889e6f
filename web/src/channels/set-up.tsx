import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  CreateChannelDocument,
  UpdateChannelDocument,
  type ChannelFragment,
  type ChannelKind,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { FieldGrid, SelectField, TextField } from '../ui/fields.tsx';
import { Form, formValues, type FormValues } from '../ui/form.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { common } from '../ui/strings.ts';
import { attempt, showToast } from '../ui/toasts.tsx';
import { Copyable } from './accounts.tsx';
import { refreshAfter } from './channel-data.ts';
import { guides, guideText, type SettingField } from './guides.ts';
import { kindName } from './platform-names.ts';
import { beginSignIn, QrSignIn, type BegunSignIn } from './qr-sign-in.tsx';
import { t } from './strings.ts';

/** Without `channel`, it makes a new one. */
type SetUpProps = { kind: ChannelKind; channel?: ChannelFragment };

export function Steps({ kind }: SetUpProps) {
  const steps = guides[kind].steps.map((step, index) => `${index + 1}. ${guideText(step)}`);
  return <Markdown text={steps.join('\n')} />;
}

function savedValue(channel: ChannelFragment | undefined, name: string): string {
  const value: unknown = Reflect.get(Object(channel?.settings), name);
  return typeof value === 'string' ? value : '';
}

function fieldsOf(kind: ChannelKind) {
  const { fields, rare = [], addressHint: hint = 'address' } = guides[kind];
  const address: SettingField = { name: 'baseUrl', label: t('address'), hint };
  return { fields, rare: [...rare, address] };
}

/** Only those that changed, so that renaming a bot does not make it connect again. */
function settingsIn(values: FormValues, { kind, channel }: SetUpProps) {
  const { fields, rare } = fieldsOf(kind);
  const changed = [...fields, ...rare].flatMap(({ name }): [string, string | null][] => {
    const value = values.optional(name);
    if (values.all('clear').includes(name)) return [[name, null]];
    return (value ?? '') === savedValue(channel, name) ? [] : [[name, value]];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

type SettingProps = { field: SettingField; channel?: ChannelFragment; isOptional?: boolean };

function Setting({ field, channel, isOptional }: SettingProps) {
  const { name, label, isSecret, hint, options } = field;
  const shown = {
    name,
    label,
    hint: hint && guideText(hint),
    defaultValue: savedValue(channel, name),
  };
  if (options) return <SelectField {...shown} options={options} />;
  const isKept = channel?.savedSecrets?.includes(name);
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <TextField
        {...shown}
        type={isSecret ? 'password' : 'text'}
        autoComplete={isSecret ? 'new-password' : 'off'}
        spellCheck={false}
        required={!isOptional && !isKept}
        placeholder={isKept ? t('keptSecret') : undefined}
      />
      {isKept && isOptional && (
        <label className="flex w-fit items-center gap-2">
          <input type="checkbox" className="size-3.5 accent-ink" name="clear" value={name} />
          {t('clearSecret', { name: label })}
        </label>
      )}
    </div>
  );
}

function Settings({ kind, channel }: SetUpProps) {
  const { fields, rare } = fieldsOf(kind);
  const usesWebhook =
    channel?.savedSecrets?.includes('encryptKey') || savedValue(channel, 'events') === 'webhook';
  return (
    <>
      <FieldGrid>
        {fields.map((field) => (
          <Setting key={field.name} field={field} channel={channel} />
        ))}
        <TextField
          label={common('name')}
          name="name"
          required
          maxLength={100}
          defaultValue={channel?.name ?? kindName(kind)}
        />
      </FieldGrid>
      <Disclosure summary={t('more')} holdsFields>
        {rare.map((field) => (
          <Setting key={field.name} field={field} channel={channel} isOptional />
        ))}
        {channel?.webhookUrl && usesWebhook && (
          <Copyable label={t('webhook')} text={channel.webhookUrl} />
        )}
      </Disclosure>
    </>
  );
}

export function SetUpForm({ kind, channel }: SetUpProps) {
  const navigate = useNavigate();
  const [signIn, setSignIn] = useState<BegunSignIn>();
  const usesQrCode = guides[kind].fields.length === 0;
  const open = (id: string) =>
    refreshAfter(
      navigate({ to: '/settings/channels/$channel', params: { channel: id }, replace: true }),
    );
  const showCode = async ({ text, optional }: FormValues) => {
    const input = {
      kind,
      name: text('name'),
      channelId: channel?.id,
      baseUrl: optional('baseUrl'),
    };
    setSignIn(await beginSignIn(input));
  };
  const save = async (values: FormValues, form: HTMLFormElement) => {
    const given = { name: values.text('name'), settings: settingsIn(values, { kind, channel }) };
    if (channel) {
      await refreshAfter(mutate(UpdateChannelDocument, { input: { id: channel.id, ...given } }));
      for (const typed of form.querySelectorAll<HTMLInputElement>('[type=password]'))
        typed.value = '';
      return showToast(common('saved'));
    }
    if (usesQrCode) return showCode(values);
    const { createChannel } = await mutate(CreateChannelDocument, { input: { kind, ...given } });
    return open(createChannel.id);
  };
  const signInAgain = channel && usesQrCode && (
    <Button
      size="medium"
      onClick={({ currentTarget: { form } }) => form && attempt(showCode(formValues(form)))}
    >
      {t('signInAgain')}
    </Button>
  );
  const submitLabel = channel ? common('save') : t(usesQrCode ? 'showCode' : 'connect');
  return (
    <div className="panel p-4">
      <Form submitLabel={submitLabel} onSubmit={save} actions={signInAgain}>
        <Settings kind={kind} channel={channel} />
      </Form>
      {signIn && (
        <QrSignIn
          {...signIn}
          onClose={() => setSignIn(undefined)}
          onSignedIn={(id) => attempt(open(id).then(() => setSignIn(undefined)))}
        />
      )}
    </div>
  );
}
