import { Link } from '@tanstack/react-router';
import { ChevronRight, Pencil, Power, RefreshCw, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  DeleteMcpServerDocument,
  McpSettingsDocument,
  SetMcpAccessDocument,
  UpdateMcpServerDocument,
  type McpAccess,
  type McpServerFragment,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Verbatim } from '../ui/disclosure.tsx';
import { optionsOf, Select } from '../ui/fields.tsx';
import { Badge, Spinner } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { ServerDialog } from './server-dialog.tsx';
import { t } from './strings.ts';

function Tools({ id, tools }: McpServerFragment) {
  const options = optionsOf<McpAccess>(['ASK', 'ALLOW', 'OFF'], t);
  const choose = (names: string[], access: McpAccess | '') => {
    if (access) attempt(mutate(SetMcpAccessDocument, { input: { id, tools: names, access } }));
  };
  return (
    <div className="divide-y rounded-md border">
      <div className="row min-h-9 justify-between py-1">
        <span className="text-xs text-muted">{t('accessHint')}</span>
        <span className="shrink-0">
          <Select<McpAccess | ''>
            quiet
            aria-label={t('setAll')}
            value=""
            options={[{ value: '', label: t('setAll') }, ...options]}
            onChange={(access) =>
              choose(
                tools.map(({ name }) => name),
                access,
              )
            }
          />
        </span>
      </div>
      {tools.map(({ name, description, readOnly, access }) => (
        <div key={name} className="row items-start gap-3 py-2">
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p className="flex flex-wrap items-center gap-x-2 font-medium">
              {name}
              {readOnly && <Badge>{t('readOnly')}</Badge>}
            </p>
            <p className="text-xs text-muted">{description}</p>
          </div>
          <span className="shrink-0">
            <Select
              quiet
              aria-label={t('accessOf', { name })}
              value={access}
              options={options}
              onChange={(next) => choose([name], next)}
            />
          </span>
        </div>
      ))}
    </div>
  );
}

interface ServerRowProps {
  server: McpServerFragment;
  isOpen: boolean;
  isChecking: boolean;
  check: (id: string) => void;
}

function ServerMenu({ server, check }: ServerRowProps) {
  const { id, name, enabled } = server;
  const [dialog, setDialog] = useState<'edit' | 'delete' | null>(null);
  const close = () => setDialog(null);
  const toggle = () =>
    attempt(mutate(UpdateMcpServerDocument, { input: { id, enabled: !enabled } }));
  return (
    <>
      <ActionsMenu name={name}>
        <MenuItem icon={RefreshCw} onClick={() => check(id)}>
          {t('check')}
        </MenuItem>
        <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
          {common('edit')}
        </MenuItem>
        <MenuItem icon={Power} onClick={toggle}>
          {t(enabled ? 'switchOff' : 'switchOn')}
        </MenuItem>
        <MenuItem icon={Trash2} danger onClick={() => setDialog('delete')}>
          {common('delete')}
        </MenuItem>
      </ActionsMenu>
      {dialog === 'edit' && <ServerDialog server={server} onSaved={check} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog
          look="danger"
          title={common('deleteNamed', { name })}
          description={t('deleteHint')}
          submitLabel={common('delete')}
          onSubmit={() => mutate(DeleteMcpServerDocument, { id }, [McpSettingsDocument])}
          onClose={close}
        />
      )}
    </>
  );
}

function Status({ server: { enabled, problem, tools }, isChecking }: ServerRowProps) {
  if (isChecking)
    return (
      <Badge>
        <Spinner />
        {t('checking')}
      </Badge>
    );
  if (!enabled) return <Badge>{t('OFF')}</Badge>;
  if (problem) return <Badge tone="danger">{t('failed')}</Badge>;
  return <Badge tone="success">{t('toolCount', { count: tools.length })}</Badge>;
}

export function ServerRow(props: ServerRowProps) {
  const { server, isOpen, isChecking, check } = props;
  const { id, problem, skipped, tools } = server;
  return (
    <div>
      <div className="flex items-center gap-2 pr-3 hover:bg-hover">
        <Link
          to="/settings/mcp"
          search={{ server: isOpen ? undefined : id }}
          aria-expanded={isOpen}
          className="row min-w-0 flex-1 gap-3 py-2.5 pl-4"
        >
          <ChevronRight
            className={`text-muted transition-transform ${isOpen ? 'rotate-90' : ''}`}
          />
          <span className="min-w-0">
            <span className="block truncate font-medium">{server.name}</span>
            <span className="block truncate text-xs text-muted">
              {server.url ?? server.command}
            </span>
          </span>
        </Link>
        <Status {...props} />
        <ServerMenu {...props} />
      </div>
      {isOpen && !isChecking && (
        <div className="flex flex-col gap-3 p-3 pt-1">
          {problem && (
            <Notice tone="danger" title={t('problem')} description={problem}>
              <Button onClick={() => check(id)}>{common('retry')}</Button>
            </Notice>
          )}
          {tools.length > 0 && <Tools {...server} />}
          {tools.length === 0 && !problem && <p className="px-1 text-muted">{t('noTools')}</p>}
          {skipped.length > 0 && <Verbatim label={t('leftOut')} text={skipped.join('\n')} />}
        </div>
      )}
    </div>
  );
}
