import { useNavigate } from '@tanstack/react-router';
import { ChevronRight, CircleCheck } from 'lucide-react';
import { useChats } from '../chat/use-chats.ts';
import { frameDialog, NEW_CHAT } from '../frame/frame-state.ts';
import { Rows, Section } from '../frame/page.tsx';
import { useModels } from '../models/use-models.ts';
import { useProjects } from '../projects/use-projects.tsx';
import { useViewer } from '../session/viewer.ts';
import { t } from './strings.ts';

/** Shown until each step has been done. */
export function FirstSteps() {
  const navigate = useNavigate();
  const { canEdit } = useViewer();
  const models = useModels().data;
  const projects = useProjects().data;
  const chats = useChats().data;
  if (!canEdit || !models || !projects || !chats) return null;

  const [project] = projects;
  const search = { chat: NEW_CHAT };
  const steps = [
    {
      name: 'addModel',
      isDone: models.defaultModel !== null,
      go: () => navigate({ to: '/settings/models' }),
    },
    { name: 'makeProject', isDone: project !== undefined, go: () => frameDialog('newProject') },
    {
      name: 'ask',
      isDone: chats.nodes.length > 0,
      go: () =>
        project
          ? navigate({ to: '/projects/$projectId', params: { projectId: project.id }, search })
          : navigate({ to: '/', search }),
    },
  ] as const;
  if (steps.every((step) => step.isDone)) return null;
  return (
    <Section title={t('guide')}>
      <Rows>
        {steps.map(({ name, isDone, go }, index) => (
          <button
            key={name}
            type="button"
            onClick={() => void go()}
            className="row w-full gap-3 px-4 py-3 text-left hover:bg-hover"
          >
            {isDone ? (
              <CircleCheck aria-label={t('done')} className="size-6 text-success" />
            ) : (
              <span className="flex size-6 shrink-0 items-center justify-center rounded-full border border-line-strong text-xs font-medium text-soft">
                {index + 1}
              </span>
            )}
            <span className="flex-1">
              <span className={isDone ? 'text-muted line-through' : 'font-medium'}>{t(name)}</span>
              <span className="block text-muted">{t(`${name}Hint`)}</span>
            </span>
            <ChevronRight className="text-muted" />
          </button>
        ))}
      </Rows>
    </Section>
  );
}
