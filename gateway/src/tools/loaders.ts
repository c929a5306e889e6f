import { getApprovals, listPendingApprovals } from '#libs/contracts';
import { listLoader } from '../graphql/list-loader.ts';
import { loaderById } from '../graphql/loader.ts';

export const approvals = loaderById(getApprovals, 'approval');

export const pendingApprovalsOfRun = listLoader(
  (ctx, runIds) => ctx.call(listPendingApprovals, { runIds }),
  (approval) => approval.runId,
);
