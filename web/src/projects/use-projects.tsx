import { createContext, use, useCallback, type ReactNode } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { ProjectsDocument, type ProjectFragment } from '../generated/graphql.ts';
import { refresh, useLoad, type Loading } from '../live/use-load.ts';
import { projects, useRows } from '../live/workspace.ts';

async function loadProjects(archived: boolean) {
  const askedAt = projects.now();
  const { nodes } = await readPages(
    async (after) => (await query(ProjectsDocument, { archived, after })).projects,
  );
  projects.putAll(nodes, askedAt, (project) => project.archived === archived);
  return true;
}

/** The archived projects, or the others, by name. */
export function useProjectList(archived: boolean): Loading<ProjectFragment[]> {
  const result = useLoad(
    archived ? 'archived-projects' : 'projects',
    useCallback(() => loadProjects(archived), [archived]),
  );
  const sorted = [...useRows(projects).values()]
    .filter((project) => project.archived === archived)
    .toSorted((a, b) => a.name.localeCompare(b.name));
  return { ...result, data: result.data ? sorted : undefined };
}

const ProjectsContext = createContext<Loading<ProjectFragment[]>>({ refetch: refresh });

/** Reads the projects once, for the sidebar and every screen. */
export function ProjectsProvider({ children }: { children: ReactNode }) {
  return <ProjectsContext value={useProjectList(false)}>{children}</ProjectsContext>;
}

export function useProjects() {
  return use(ProjectsContext);
}
