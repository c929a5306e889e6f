import { useQuery } from '@apollo/client/react';
import { AudioLines, Globe, Image, Mail, Pencil, Search, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import {
  OutsideServicesDocument,
  RemoveOutsideServiceDocument,
  type OutsideKind,
  type OutsideServiceFragment,
} from '../generated/graphql.ts';
import { useViewer } from '../session/viewer.ts';
import { SettingsPage } from '../settings/settings-page.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Spinner } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { ServiceDialog } from './service-dialog.tsx';
import { purpose, t } from './strings.ts';
import { useServiceTest } from './use-service-test.ts';

const kinds = ['SEARCH', 'MAIL', 'IMAGE', 'SPEECH'] as const;
const icons = { SEARCH: Search, MAIL: Mail, IMAGE: Image, SPEECH: AudioLines };

function summaryOf({ provider, address, model, sender }: OutsideServiceFragment): string {
  return `${model ?? sender ?? t(provider)} · ${address.replace(/^https?:\/\//, '')}`;
}

function inputOf({ kind, provider, address, model, username, sender }: OutsideServiceFragment) {
  return { kind, provider, address, model, username, sender };
}

function ServiceRow({ kind, saved }: { kind: OutsideKind; saved?: OutsideServiceFragment }) {
  const test = useServiceTest();
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const close = () => {
    setDialog(null);
    test.clear();
  };
  const name = t(kind);
  const Icon = icons[kind];
  return (
    <div>
      <div className="row gap-3 py-2.5 pl-4">
        {test.isRunning ? <Spinner /> : <Icon className="text-muted" />}
        <div className="min-w-0 flex-1">
          <p className="font-medium">{name}</p>
          <p className="text-xs wrap-anywhere text-muted">
            {saved ? summaryOf(saved) : purpose(kind)}
          </p>
        </div>
        {saved ? (
          <>
            <Button
              aria-label={t('testNamed', { name })}
              onClick={() => void test.run(inputOf(saved))}
            >
              {t('test')}
            </Button>
            <ActionsMenu name={name}>
              <MenuItem icon={Pencil} onClick={() => setDialog('edit')}>
                {common('edit')}
              </MenuItem>
              <MenuItem icon={Trash2} danger onClick={() => setDialog('remove')}>
                {common('remove')}
              </MenuItem>
            </ActionsMenu>
          </>
        ) : (
          <Button aria-label={t('setUpNamed', { name })} onClick={() => setDialog('edit')}>
            {t('setUp')}
          </Button>
        )}
      </div>
      {test.verdict && (
        <div className="px-3 pb-3">
          <Notice {...test.verdict} />
        </div>
      )}
      {dialog === 'edit' && <ServiceDialog kind={kind} saved={saved} onClose={close} />}
      {dialog === 'remove' && (
        <FormDialog
          look="danger"
          title={t('removeNamed', { name })}
          description={t('removeHint')}
          submitLabel={common('remove')}
          onSubmit={() => mutate(RemoveOutsideServiceDocument, { kind }, [OutsideServicesDocument])}
          onClose={close}
        />
      )}
    </div>
  );
}

function Services() {
  return (
    <Loaded result={useQuery(OutsideServicesDocument)}>
      {({ outsideServices }) => (
        <Section title={t('title')} description={t('hint')}>
          <Rows>
            {kinds.map((kind) => (
              <ServiceRow
                key={kind}
                kind={kind}
                saved={outsideServices.find((service) => service.kind === kind)}
              />
            ))}
          </Rows>
        </Section>
      )}
    </Loaded>
  );
}

export function OutsidePage() {
  const { isAdmin } = useViewer();
  return (
    <SettingsPage>
      {isAdmin ? (
        <Services />
      ) : (
        <EmptyState icon={Globe} title={t('adminsOnly')} description={t('adminsOnlyHint')} />
      )}
    </SettingsPage>
  );
}
