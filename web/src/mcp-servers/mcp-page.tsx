import { useQuery } from '@apollo/client/react';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { Plug, Plus } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  CheckMcpServerDocument,
  McpSettingsDocument,
  SetBrowserSettingsDocument,
  type McpSettingsQuery,
} from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/fields.tsx';
import { Form, type FormValues } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { attempt, showToast } from '../ui/toasts.tsx';
import { hostsIn, ServerDialog } from './server-dialog.tsx';
import { ServerRow } from './server-row.tsx';
import { t } from './strings.ts';

function Servers({ mcpServers: servers }: McpSettingsQuery) {
  const { server: openId } = useSearch({ from: '/app/settings/mcp' });
  const navigate = useNavigate();
  const [isAdding, setAdding] = useState(false);
  const [checking, setChecking] = useState<string[]>([]);
  const check = (id: string) => {
    const done = () => setChecking((ids) => ids.filter((other) => other !== id));
    setChecking((ids) => [...ids, id]);
    attempt(mutate(CheckMcpServerDocument, { id }).finally(done));
    void navigate({ to: '/settings/mcp', search: { server: id } });
  };
  const add = (
    <Button variant="primary" onClick={() => setAdding(true)}>
      <Plus />
      {t('add')}
    </Button>
  );
  return (
    <Section title={t('servers')} description={t('serversHint')} action={servers.length > 0 && add}>
      {servers.length > 0 ? (
        <Rows>
          {servers.map((server) => (
            <ServerRow
              key={server.id}
              server={server}
              isOpen={server.id === openId}
              isChecking={checking.includes(server.id)}
              check={check}
            />
          ))}
        </Rows>
      ) : (
        <div className="panel">
          <EmptyState icon={Plug} title={t('empty')} description={t('emptyHint')}>
            {add}
          </EmptyState>
        </div>
      )}
      {isAdding && <ServerDialog onSaved={check} onClose={() => setAdding(false)} />}
    </Section>
  );
}

async function saveBrowser(values: FormValues) {
  const input = { enabled: values.text('enabled') !== '', hosts: hostsIn(values) };
  await mutate(SetBrowserSettingsDocument, { input }, [McpSettingsDocument]);
  showToast(common('saved'));
}

function Browser({ enabled, hosts }: McpSettingsQuery['browserSettings']) {
  return (
    <Section title={t('browser')} description={t('browserHint')}>
      <div className="panel p-4">
        <Form submitLabel={common('save')} onSubmit={saveBrowser}>
          <label className="flex w-fit items-center gap-2 font-medium">
            <input
              type="checkbox"
              className="size-3.5 accent-ink"
              name="enabled"
              defaultChecked={enabled}
            />
            {t('browserOn')}
          </label>
          <TextField
            label={t('browserHosts')}
            hint={t('browserHostsHint')}
            name="hosts"
            defaultValue={hosts.join(', ')}
            placeholder="cdn.example.com, *.example.org"
            autoComplete="off"
          />
        </Form>
      </div>
    </Section>
  );
}

function AdminSettings() {
  // The form reads its values once, so it must not start from an old copy.
  const result = useQuery(McpSettingsDocument, { fetchPolicy: 'network-only' });
  return (
    <Loaded result={result}>
      {(settings) => (
        <>
          <Servers {...settings} />
          <Browser {...settings.browserSettings} />
        </>
      )}
    </Loaded>
  );
}

export function McpPage() {
  return (
    <SettingsPage>
      {useViewer().isAdmin ? <AdminSettings /> : <Notice tone="neutral" title={t('adminsOnly')} />}
    </SettingsPage>
  );
}
