import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  CreateMcpServerDocument,
  McpSettingsDocument,
  UpdateMcpServerDocument,
  type McpServerFragment,
} from '../generated/graphql.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

export const hostsIn = ({ text }: FormValues) =>
  text('hosts')
    .split(/[\s,，、;；]+/)
    .filter(Boolean);

function SecretFields({ isHttp, stored }: { isHttp: boolean; stored: string[] }) {
  const [rows, setRows] = useState(() => stored.map((name, key) => ({ key, name })));
  const add = () => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: '' }]);
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{t(isHttp ? 'headers' : 'variables')}</legend>
      {rows.map((row) => (
        <div key={row.key} className="flex items-center gap-2">
          <input
            className="control"
            aria-label={t('secretName')}
            name="secretName"
            defaultValue={row.name}
            placeholder={isHttp ? 'Authorization' : 'API_KEY'}
            autoComplete="off"
            autoFocus={!row.name}
            required
          />
          <input
            className="control"
            aria-label={t('secretValue')}
            name="secretValue"
            type="password"
            placeholder={row.name ? t('unchanged') : isHttp ? 'Bearer …' : t('value')}
            autoComplete="new-password"
            required={!row.name}
          />
          <IconButton
            icon={X}
            label={common('remove')}
            onClick={() => setRows(rows.filter((other) => other !== row))}
          />
        </div>
      ))}
      <Button className="self-start" onClick={add}>
        <Plus />
        {t('addSecret')}
      </Button>
      <p className="text-xs text-muted">{t('secretsHint')}</p>
    </fieldset>
  );
}

interface ServerDialogProps {
  server?: McpServerFragment;
  onSaved: (id: string) => void;
  onClose: () => void;
}

export function ServerDialog({ server, onSaved, onClose }: ServerDialogProps) {
  const [kind, setKind] = useState<'http' | 'stdio'>(server?.command ? 'stdio' : 'http');
  const save = async (values: FormValues) => {
    const { all, text } = values;
    const secrets = all('secretName').map((name, at) => ({ name, value: all('secretValue')[at] }));
    // An address that is left alone keeps its hidden query.
    const url = text('url') === server?.url ? undefined : text('url');
    const fields = {
      secrets,
      ...(kind === 'http' ? { url } : { command: text('command'), hosts: hostsIn(values) }),
    };
    const saved = server
      ? (await mutate(UpdateMcpServerDocument, { input: { id: server.id, ...fields } }))
          .updateMcpServer
      : (
          await mutate(CreateMcpServerDocument, { input: { name: text('name'), ...fields } }, [
            McpSettingsDocument,
          ])
        ).createMcpServer;
    onSaved(saved.id);
  };
  return (
    <FormDialog
      title={server?.name ?? t('add')}
      submitLabel={common('save')}
      onSubmit={save}
      onClose={onClose}
    >
      {!server && (
        <FieldGrid>
          <TextField
            label={common('name')}
            hint={t('nameHint')}
            name="name"
            maxLength={20}
            autoComplete="off"
            required
          />
          <SelectField
            label={t('kind')}
            options={optionsOf(['http', 'stdio'] as const, t)}
            value={kind}
            onChange={setKind}
          />
        </FieldGrid>
      )}
      {kind === 'http' ? (
        <TextField
          label={t('url')}
          hint={t('urlHint')}
          name="url"
          type="url"
          defaultValue={server?.url ?? ''}
          placeholder="https://example.com/mcp"
          autoComplete="off"
          required
        />
      ) : (
        <>
          <TextField
            label={t('command')}
            hint={t('commandHint')}
            name="command"
            defaultValue={server?.command ?? ''}
            placeholder="npx -y @modelcontextprotocol/server-memory"
            autoComplete="off"
            spellCheck={false}
            required
          />
          <TextField
            label={t('hosts')}
            hint={t('hostsHint')}
            name="hosts"
            defaultValue={server?.hosts.join(', ')}
            autoComplete="off"
          />
        </>
      )}
      <SecretFields isHttp={kind === 'http'} stored={server?.secretNames ?? []} />
    </FormDialog>
  );
}
