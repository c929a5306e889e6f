import { getSchedules, listFirings } from '#libs/contracts';
import { listLoader } from '../graphql/list-loader.ts';
import { loaderById } from '../graphql/loader.ts';

export const schedules = loaderById(getSchedules, 'schedule');

export const firingsOfSchedule = listLoader(
  (ctx, scheduleIds) => ctx.call(listFirings, { scheduleIds }),
  (firing) => firing.scheduleId,
);
