import { Link } from '@tanstack/react-router';
import { Lock, SquareKanban } from 'lucide-react';
import type { ProjectFragment } from '../generated/graphql.ts';
import { Badge } from '../ui/marks.tsx';
import { common } from '../ui/strings.ts';

export function ProjectIcon({ project }: { project: ProjectFragment }) {
  const Icon = project.visibility === 'PRIVATE' ? Lock : SquareKanban;
  return <Icon className="text-muted" />;
}

export function ProjectRow({ project }: { project: ProjectFragment }) {
  return (
    <Link
      to="/projects/$projectId"
      params={{ projectId: project.id }}
      className="row px-4 hover:bg-hover"
    >
      <ProjectIcon project={project} />
      <span className="flex-1 truncate font-medium">{project.name}</span>
      {project.visibility === 'PRIVATE' && <Badge>{common('private')}</Badge>}
    </Link>
  );
}
