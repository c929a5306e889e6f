import { z } from 'zod';
import { byId, byIds, id, line } from '../fields.ts';
import { operation } from '../operation.ts';
import { page, pageInput } from '../pages.ts';
import { column, columnName, MAX_COLUMNS } from './columns.ts';

export const visibility = z.enum(['TEAM', 'PRIVATE']);
const projectName = line(200);

export const project = z.object({
  id,
  name: z.string(),
  visibility,
  /** Who sees it while it is private. */
  memberIds: z.array(id),
  version: z.int(),
});
export type Project = z.infer<typeof project>;

export function briefProject(shown: Project) {
  return { id: shown.id, name: shown.name, visibility: shown.visibility };
}

export const getProjects = operation({
  subject: 'workspace.project.get',
  input: byIds,
  output: z.array(project),
});

/** Oldest first. */
export const listProjects = operation({
  subject: 'workspace.project.list',
  input: z.object(pageInput),
  output: page(project),
  tool: {
    name: 'project_list',
    description: 'List the projects. For more, pass `next` as `after`.',
    effect: 'READ',
    result: ({ nodes, pageInfo }) => ({
      projects: nodes.map(briefProject),
      next: pageInfo.hasNextPage ? pageInfo.endCursor : undefined,
    }),
  },
});

/** A private project's first members are the caller and the people in the call's audience. */
export const createProject = operation({
  subject: 'workspace.project.create',
  input: z.object({
    name: projectName,
    visibility: visibility.nullish(),
    columns: z.array(columnName).min(1).max(MAX_COLUMNS).nullish(),
  }),
  output: project.extend({ columns: z.array(column) }),
  tool: {
    name: 'project_create',
    description:
      'Create a project with a board. By default the team sees it, and its columns are To do, Doing and Done.',
    effect: 'WRITE',
    result: (made) => ({
      ...briefProject(made),
      columns: made.columns.map((each) => ({ id: each.id, name: each.name })),
    }),
  },
});

export const updateProject = operation({
  subject: 'workspace.project.update',
  input: z.object({
    id,
    name: projectName.optional(),
    visibility: visibility.optional(),
    memberIds: z.array(id).max(500).optional().describe('Everyone who sees it while PRIVATE'),
  }),
  output: project,
  tool: {
    name: 'project_update',
    description: 'Rename a project or change who sees it.',
    effect: 'WRITE',
    result: briefProject,
  },
});

export const previewProjectDeletion = operation({
  subject: 'workspace.project.preview-delete',
  input: byId,
  output: z.object({ description: z.string() }),
});

export const deleteProject = operation({
  subject: 'workspace.project.delete',
  input: byId,
  output: project,
  tool: {
    name: 'project_delete',
    description: 'Move a project and all its cards to the trash. The person is asked to approve.',
    effect: 'DESTRUCTIVE',
    preview: previewProjectDeletion,
    result: briefProject,
  },
});

export const restoreProject = operation({
  subject: 'workspace.project.restore',
  input: byId,
  output: project,
  tool: {
    name: 'project_restore',
    description: 'Bring a project back from the trash.',
    effect: 'WRITE',
    result: briefProject,
  },
});
