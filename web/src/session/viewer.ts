import { createContext, use } from 'react';
import { query } from '../api/client.ts';
import { readPages } from '../api/pages.ts';
import { MembersDocument, type ViewerFragment } from '../generated/graphql.ts';
import { useLoad } from '../live/use-load.ts';

export const ViewerContext = createContext<ViewerFragment | null>(null);

/** The signed-in person. The rights only choose which controls to show: the server decides. */
export function useViewer() {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('useViewer needs a signed-in route.');
  return {
    ...viewer,
    canEdit: viewer.role !== 'VIEWER',
    isAdmin: viewer.role === 'OWNER' || viewer.role === 'ADMIN',
  };
}

async function loadMembers() {
  return (await readPages(async (after) => (await query(MembersDocument, { after })).members))
    .nodes;
}

export function useMembers() {
  return useLoad('members', loadMembers);
}

/** After any change of session. A full load leaves nothing of the last one in memory or on the socket. */
export function restartAt(path = '/'): void {
  const url = URL.parse(path, location.origin);
  sessionStorage.clear();
  location.replace(url?.origin === location.origin ? url : '/');
}
