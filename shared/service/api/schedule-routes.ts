import type { OpenAPIHono } from '@hono/zod-openapi';
import { HTTPException } from 'hono/http-exception';
import pMap from 'p-map';
import type { Cloud, Scheduler } from '../ports.ts';
import { nextRuns } from '../schedules/next-runs.ts';
import { defineSchedule, loadSchedule, SCHEDULE_NAME, type Schedule } from '../schedules/schedule.ts';
import { seal } from '../sealed-secrets.ts';
import { latestPrefix } from '../store-layout.ts';
import { isTrial } from '../trial/trial-id.ts';
import type { ApiReply } from './api-format.ts';
import { AFTER, BAD, MISSING, reply, route } from './openapi.ts';
import { bodyOf, LIMIT, limitOf } from './request-reading.ts';

const RUNS_SHOWN = 3;
const DEPLOYED = { 409: reply('The stack defines this schedule.', 'Error') };

export function serveSchedules(api: OpenAPIHono, cloud: Cloud, schedules: Scheduler): void {
  const saved = { 200: reply('Replaced.', 'Schedule'), 201: reply('Created.', 'Schedule'), ...BAD, ...DEPLOYED };
  api.openapi(route(['putSchedule', 'put', '/schedules/{name}'], saved, [], 'ScheduleRequest'), async (context) => {
    const name = context.req.param('name');
    const request = await bodyOf(context.req);
    const { schedule, admitted } = defineSchedule(name, request, 'api', cloud.deployment.ceilings);
    const earlier = await schedules.find(name);
    refuseIfDeployed(earlier);
    const sealed = await seal(cloud, admitted, request);
    // A crawl that outlived an earlier schedule of this name may have left notes.
    if (!earlier) await cloud.scheduleNotes.forget(name);
    await schedules.save(schedule);
    // Only now, so that a refused change leaves the earlier schedule its secrets.
    await cloud.scheduleNotes.note(name, { ...sealed, isAnonymous: !admitted.loggedIn });
    return context.json(await viewOf(cloud, schedule), earlier ? 200 : 201);
  });

  const listed = { 200: reply('Schedules.', 'ScheduleList'), ...BAD };
  api.openapi(route(['listSchedules', 'get', '/schedules'], listed, [LIMIT, AFTER]), async (context) => {
    const { names, next } = await schedules.names(limitOf(context.req), context.req.query('after'));
    const view = async (name: string): Promise<ApiReply<'Schedule'>[]> => {
      const schedule = isTrial(name) ? null : await schedules.find(name);
      return schedule ? [await viewOf(cloud, schedule)] : [];
    };
    const views = (await pMap(names, view, { concurrency: 8 })).flat();
    return context.json({ schedules: views, next }, 200);
  });

  const shown = { 200: reply('The schedule.', 'Schedule'), ...MISSING };
  api.openapi(route(['showSchedule', 'get', '/schedules/{name}'], shown), async (context) => {
    return context.json(await viewOf(cloud, await found(schedules, context.req.param('name'))), 200);
  });

  const removed = { 204: { description: 'Removed.' }, ...MISSING, ...DEPLOYED };
  api.openapi(route(['removeSchedule', 'delete', '/schedules/{name}'], removed), async (context) => {
    const schedule = await found(schedules, context.req.param('name'));
    refuseIfDeployed(schedule);
    await schedules.remove(schedule.name);
    await cloud.scheduleNotes.forget(schedule.name);
    return context.body(null, 204);
  });
}

async function found(schedules: Scheduler, name: string): Promise<Schedule> {
  const schedule = SCHEDULE_NAME.test(name) ? await schedules.find(name) : null;
  if (!schedule) throw new HTTPException(404, { message: 'There is no schedule with that name.' });
  return schedule;
}

function refuseIfDeployed(schedule: Schedule | null): void {
  if (schedule?.managedBy !== 'stack') return;
  throw new HTTPException(409, { message: `The stack defines ${schedule.name}: change it there, and deploy.` });
}

async function viewOf(cloud: Cloud, schedule: Schedule): Promise<ApiReply<'Schedule'>> {
  const { lastStarted, lastSkipped, sealedWebhook } = await cloud.scheduleNotes.read(schedule.name);
  return {
    ...loadSchedule(schedule).schedule,
    list: schedule.list && { file: schedule.list.file, rows: schedule.list.rows.length },
    nextRuns: nextRuns(schedule.cron, schedule.timeZone, new Date(cloud.clock.now()), RUNS_SHOWN),
    latestReport: cloud.store.addressOf(latestPrefix(schedule.name)),
    notifies: Boolean(sealedWebhook),
    lastStarted,
    lastSkipped,
  };
}
