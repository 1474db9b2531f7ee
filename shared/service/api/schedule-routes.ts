import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import pMap from 'p-map';
import { latestPrefix } from '../../aws/bucket-layout.ts';
import type { ScheduleStore } from '../../aws/schedule-store.ts';
import { isNamed } from '../../aws/service-errors.ts';
import { SettingsError } from '../../settings/settings.ts';
import type { Cloud } from '../cloud.ts';
import { nextRuns } from '../schedules/next-runs.ts';
import { defineSchedule, SCHEDULE_NAME, type Schedule } from '../schedules/schedule.ts';
import type { ScheduleList, ScheduleView } from './api-format.ts';
import { badCursor, bodyOf, limitOf } from './request-reading.ts';

const RUNS_SHOWN = 3;

export function scheduleRoutes(cloud: Cloud, schedules: ScheduleStore): Hono {
  const routes = new Hono();

  routes.put('/:name', async (context) => {
    const name = context.req.param('name');
    const { schedule, secrets } = defineSchedule(name, await bodyOf(context.req), 'api', cloud.deployment.ceilings);
    const earlier = await schedules.find(name);
    refuseIfDeployed(earlier);
    const sealedSecrets = schedule.loggedIn ? await cloud.secretBox.seal(secrets, schedule.settings.urls) : null;
    // A crawl that outlived an earlier schedule of this name may have left notes.
    if (!earlier) await cloud.scheduleNotes.forget(name);
    await schedules.save(schedule).catch((error) => {
      throw isNamed(error, 'ValidationException')
        ? new SettingsError('body', `Scheduler refused it: ${error.message}`)
        : error;
    });
    // Only now, so that a refused change leaves the earlier schedule its secrets.
    await cloud.scheduleNotes.note(name, { sealedSecrets });
    return context.json(await viewOf(cloud, schedule), earlier ? 200 : 201);
  });

  routes.get('/', async (context) => {
    const after = context.req.query('after');
    const { names, next } = await schedules.names(limitOf(context.req), after).catch((error) => {
      throw after !== undefined && isNamed(error, 'ValidationException') ? badCursor() : error;
    });
    const view = async (name: string): Promise<ScheduleView[]> => {
      const schedule = await schedules.find(name);
      return schedule ? [await viewOf(cloud, schedule)] : [];
    };
    const views = (await pMap(names, view, { concurrency: 8 })).flat();
    return context.json({ schedules: views, next } satisfies ScheduleList);
  });

  routes.get('/:name', async (context) => {
    return context.json(await viewOf(cloud, await found(schedules, context.req.param('name'))));
  });

  routes.delete('/:name', async (context) => {
    const schedule = await found(schedules, context.req.param('name'));
    refuseIfDeployed(schedule);
    await schedules.remove(schedule.name);
    await cloud.scheduleNotes.forget(schedule.name);
    return context.body(null, 204);
  });

  return routes;
}

async function found(schedules: ScheduleStore, name: string): Promise<Schedule> {
  const schedule = SCHEDULE_NAME.test(name) ? await schedules.find(name) : null;
  if (!schedule) throw new HTTPException(404, { message: 'There is no schedule with that name.' });
  return schedule;
}

function refuseIfDeployed(schedule: Schedule | null): void {
  if (schedule?.managedBy !== 'stack') return;
  throw new HTTPException(409, { message: `The stack defines ${schedule.name}: change it there, and deploy.` });
}

async function viewOf(cloud: Cloud, schedule: Schedule): Promise<ScheduleView> {
  const { lastStarted, lastSkipped } = await cloud.scheduleNotes.read(schedule.name);
  return {
    ...schedule,
    nextRuns: nextRuns(schedule.cron, schedule.timeZone, new Date(), RUNS_SHOWN),
    latestReport: `s3://${cloud.store.bucket}/${latestPrefix(schedule.name)}`,
    lastStarted,
    lastSkipped,
  };
}
