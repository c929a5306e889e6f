import { createContext, use, type ReactNode } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { ProjectsDocument, type ProjectFragment } from '../generated/graphql.ts';
import { refresh, useLoad, type Loading } from '../live/use-load.ts';
import { projects, useRows } from '../live/workspace.ts';

async function loadProjects() {
  const askedAt = projects.now();
  const { nodes } = await readPages(
    async (after) => (await query(ProjectsDocument, { after })).projects,
  );
  projects.putAll(nodes, askedAt, () => true);
  return true;
}

const ProjectsContext = createContext<Loading<ProjectFragment[]>>({ refetch: refresh });

/** Reads the projects once, for the sidebar and every screen. */
export function ProjectsProvider({ children }: { children: ReactNode }) {
  const result = useLoad('projects', loadProjects);
  const sorted = [...useRows(projects).values()].toSorted((a, b) => a.name.localeCompare(b.name));
  return (
    <ProjectsContext value={{ ...result, data: result.data ? sorted : undefined }}>
      {children}
    </ProjectsContext>
  );
}

export function useProjects() {
  return use(ProjectsContext);
}
