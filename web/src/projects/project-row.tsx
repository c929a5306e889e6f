import { Link } from '@tanstack/react-router';
import { Lock, SquareKanban } from 'lucide-react';
import { useCallback } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { ProgressDocument, type ProjectFragment } from '../generated/graphql.ts';
import { formatDay } from '../i18n/format.ts';
import { useLoad } from '../live/use-load.ts';
import { Badge } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';
import { t } from './strings.ts';

interface ProjectProps {
  project: ProjectFragment;
  progress?: { done: number; total: number };
}

const stageTones = {
  PLANNED: 'neutral',
  ACTIVE: 'neutral',
  PAUSED: 'warning',
  DONE: 'success',
} as const;

/** By project id. */
export function useProgress(archived = false) {
  const load = useCallback(async () => {
    const { nodes } = await readPages(
      async (after) => (await query(ProgressDocument, { archived, after })).projects,
    );
    return new Map(nodes.map(({ id, progress }) => [id, progress]));
  }, [archived]);
  return useLoad('cards', load).data;
}

function datesOf({ startOn, dueOn }: ProjectFragment) {
  if (startOn && dueOn) return `${formatDay(startOn)} – ${formatDay(dueOn)}`;
  if (startOn) return t('from', { day: formatDay(startOn) });
  return dueOn && t('until', { day: formatDay(dueOn) });
}

export function ProjectFacts({
  project,
  progress: { done, total } = { done: 0, total: 0 },
}: ProjectProps) {
  const percent = total > 0 ? Math.floor((100 * done) / total) : 0;
  return (
    <span className="flex shrink-0 items-center gap-3 text-xs text-muted">
      <span className="max-md:hidden">{datesOf(project)}</span>
      <Badge tone={stageTones[project.stage]}>{t(project.stage)}</Badge>
      <span
        role="img"
        aria-label={t('progress', { done, total })}
        title={t('progress', { done, total })}
        className="flex items-center gap-1.5 tabular-nums"
      >
        <span className="h-1 w-14 overflow-hidden rounded-sm bg-selected max-md:hidden">
          <span className="block h-full bg-success" style={{ width: `${percent}%` }} />
        </span>
        <span className="w-8 text-right">{percent}%</span>
      </span>
    </span>
  );
}

export function ProjectIcon({ project }: { project: ProjectFragment }) {
  const Icon = project.visibility === 'PRIVATE' ? Lock : SquareKanban;
  return <Icon className="text-muted" />;
}

export function ProjectRow({ project, progress }: ProjectProps) {
  return (
    <Link
      to="/projects/$projectId"
      params={{ projectId: project.id }}
      className="row px-4 hover:bg-hover"
    >
      <ProjectIcon project={project} />
      <span className="flex-1 truncate font-medium">{project.name}</span>
      {project.visibility === 'PRIVATE' && <Badge>{common('private')}</Badge>}
      <ProjectFacts project={project} progress={progress} />
    </Link>
  );
}
