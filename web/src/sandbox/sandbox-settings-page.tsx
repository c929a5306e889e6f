import { useQuery } from '@apollo/client/react';
import { Link } from '@tanstack/react-router';
import { SquareTerminal } from 'lucide-react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import { SandboxHostsDocument, SetSandboxHostsDocument } from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { buttonClass } from '../ui/button.tsx';
import { TextAreaField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { showToast } from '../ui/toasts.tsx';
import { t } from './strings.ts';
import { useSandbox } from './use-sandbox.ts';

async function saveHosts(values: FormValues) {
  const hosts = values.text('hosts').split(/[\s,，、]+/);
  await mutate(SetSandboxHostsDocument, { hosts }, [SandboxHostsDocument]);
  showToast(t('hostsSaved'));
}

function Hosts({ hosts }: { hosts: string[] }) {
  if (!useViewer().isAdmin) {
    return (
      <Rows empty={t('noHosts')}>
        {hosts.map((host) => (
          <p key={host} className="row px-4 font-mono text-xs">
            {host}
          </p>
        ))}
      </Rows>
    );
  }
  return (
    <div className="panel p-4">
      <Form onSubmit={saveHosts} submitLabel={common('save')}>
        <TextAreaField
          key={hosts.join()}
          name="hosts"
          label={t('hostsField')}
          hint={t('hostsFormat')}
          defaultValue={hosts.join('\n')}
          spellCheck={false}
          autoCapitalize="none"
        />
      </Form>
    </div>
  );
}

function Availability() {
  const advice = useSandbox().data?.advice;
  if (advice) return <Notice tone="warning" title={t('noDriver')} description={advice} />;
  return (
    <Link
      to="/terminal/{-$chatId}"
      params={{ chatId: undefined }}
      className={`${buttonClass()} w-fit`}
    >
      <SquareTerminal />
      {t('openTerminal')}
    </Link>
  );
}

export function SandboxSettingsPage() {
  const { canEdit } = useViewer();
  const result = useQuery(SandboxHostsDocument);
  return (
    <SettingsPage>
      <Section title={t('sandbox')} description={t('sandboxHint')}>
        {canEdit && <Availability />}
      </Section>
      <Section title={t('hosts')} description={t('hostsHint')}>
        <Loaded result={result}>{({ sandboxHosts }) => <Hosts hosts={sandboxHosts} />}</Loaded>
      </Section>
    </SettingsPage>
  );
}
