import { Inbox, Pencil, Trash2 } from 'lucide-react';
import { PageBody, PageHeader, Section } from '../frame/page.tsx';
import { defineStrings } from '../i18n/define-strings.ts';
import tokenFile from '../styles/tokens.css?raw';
import { Button } from '../ui/button.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import { AgentAvatar, Avatar, Badge, Kbd, Spinner } from '../ui/marks.tsx';
import { ActionsMenu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { EmptyState, Skeleton } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { theme, themes } from '../ui/theme.ts';
import { showToast, showUndo } from '../ui/toasts.tsx';

const t = defineStrings('design', {
  design: ['Design', '设计'],
  colours: ['Colours', '颜色'],
  coloursHint: [
    'The accent means “an agent did this”, and nothing else.',
    '强调色只表示“这是智能体做的”。',
  ],
  type: ['Type and radii', '字号与圆角'],
  controls: ['Controls', '控件'],
  states: ['States', '状态'],
  theme: ['Theme', '主题'],
  sample: ['People and agents work on the same boards.', '成员与智能体在同一块看板上协作。'],
});

const tones = ['neutral', 'agent', 'success', 'warning', 'danger'] as const;

/** Read from the token file, so that this page cannot fall behind it. */
function tokens(group: string): string[] {
  return tokenFile.match(new RegExp(`--${group}-[a-z]+(-[a-z]+)?(?=:)`, 'g')) ?? [];
}

function Tokens() {
  return (
    <>
      <Section title={t('colours')} description={t('coloursHint')}>
        <div className="grid grid-cols-3 gap-3 sm:grid-cols-6">
          {tokens('color').map((token) => (
            <div key={token} className="text-xs text-muted">
              <div
                className="mb-1 h-10 rounded-md border"
                style={{ background: `var(${token})` }}
              />
              {token.replace('--color-', '')}
            </div>
          ))}
        </div>
      </Section>
      <Section title={t('type')}>
        {tokens('text').map((token) => (
          <p key={token} className="flex items-baseline gap-4">
            <span className="w-20 shrink-0 text-xs text-muted">{token}</span>
            <span style={{ fontSize: `var(${token})`, lineHeight: 1.3 }}>{t('sample')}</span>
          </p>
        ))}
        <div className="flex flex-wrap gap-3 text-xs text-muted">
          {tokens('radius').map((token) => (
            <span
              key={token}
              className="border border-line-strong p-3"
              style={{ borderRadius: `var(${token})` }}
            >
              {token}
            </span>
          ))}
        </div>
      </Section>
    </>
  );
}

function Controls() {
  const save = () => showToast(common('saved'));
  const remove = () => showUndo(common('deleted', { name: t('design') }), async () => save());
  return (
    <Section title={t('controls')}>
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" onClick={save}>
          {common('save')}
        </Button>
        <Button>{common('edit')}</Button>
        <Button variant="ghost">{common('cancel')}</Button>
        <Button variant="danger" onClick={remove}>
          {common('delete')}
        </Button>
        <ActionsMenu name={t('design')}>
          <MenuItem icon={Pencil} onClick={save}>
            {common('rename')}
          </MenuItem>
          <MenuItem icon={Trash2} danger onClick={remove}>
            {common('delete')}
          </MenuItem>
        </ActionsMenu>
        {tones.map((tone) => (
          <Badge key={tone} tone={tone}>
            {tone}
          </Badge>
        ))}
        <Avatar name="Rookery" />
        <AgentAvatar />
        <Kbd>Esc</Kbd>
        <Spinner />
      </div>
      <FieldGrid>
        <TextField label={common('name')} />
        <SelectField
          label={t('theme')}
          options={optionsOf(themes, common)}
          defaultValue={theme()}
          onChange={theme}
        />
      </FieldGrid>
    </Section>
  );
}

export function DesignPage() {
  return (
    <>
      <PageHeader title={t('design')} />
      <PageBody>
        <Tokens />
        <Controls />
        <Section title={t('states')}>
          {tones.map((tone) => (
            <Notice key={tone} tone={tone} title={tone} description={t('sample')} />
          ))}
          <div aria-hidden className="panel">
            <Skeleton />
          </div>
          <div className="panel">
            <EmptyState icon={Inbox} title={t('design')} description={t('sample')} />
          </div>
        </Section>
      </PageBody>
    </>
  );
}
