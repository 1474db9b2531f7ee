import { CensusError } from '../../model/census-error.ts';
import { underCeilings } from '../admission.ts';
import type { Cloud } from '../ports.ts';
import type { SealedSecrets } from '../sealed-secrets.ts';
import { chooseBaseline } from '../site.ts';
import { siteNameOf } from '../sites/site-record.ts';
import { type Start, startCrawl } from '../start-crawl.ts';
import { isTrial } from '../trial/trial-id.ts';
import { type Firing, loadSchedule, type Schedule } from './schedule.ts';
import { scheduleSite } from './schedule-site.ts';
import { noteSkip } from './skip.ts';

/** Starts one firing's crawl. Its id comes from the scheduled time, so a second delivery starts nothing. */
export async function fire(cloud: Cloud, { schedule, scheduledTime }: Firing): Promise<void> {
  const { name } = schedule;
  const at = new Date(scheduledTime).toISOString();
  const id = `${name}-${at.replace(/[-:]|\.\d+/g, '')}`;
  const start = await startFiring(cloud, schedule, id);
  if (start?.result === 'busy') {
    await noteSkip(cloud, name, at, start);
  } else if (start && start.result !== 'clash' && start.record.state === 'running') {
    await cloud.scheduleNotes.note(name, { lastStarted: { at, crawlId: id } });
  }
}

/** Starts a crawl with a schedule's settings, secrets and baseline. `null` for a trial that was ended meanwhile. */
export async function startFiring(cloud: Cloud, schedule: Schedule, id: string): Promise<Start | null> {
  const { name } = schedule;
  const { settings: stored, params } = loadSchedule(schedule);
  // The ceilings may have been lowered since the schedule was made.
  const settings = isTrial(name) ? stored : underCeilings(stored, cloud.deployment.ceilings);

  const { sealedSecrets = null, sealedWebhook = null, isAnonymous, baseline } = await cloud.scheduleNotes.read(name);
  if (isTrial(name) && !sealedSecrets) return null;
  if (schedule.loggedIn && !sealedSecrets) throw new CensusError(`Schedule ${name} has lost its headers: put it again`);
  let sealed = schedule.loggedIn ? sealedSecrets : null;
  if (params.length > 0) {
    // This function can't open the schedule's headers, so they go in as they are.
    const inner = sealed
      ? { sealed: Buffer.from(sealed).toString('base64'), startUrls: schedule.settings.urls }
      : undefined;
    sealed = await cloud.secretBox.seal({ params, inner } satisfies SealedSecrets, settings.urls);
  }
  const subject = { settings, loggedIn: sealed !== null && !isAnonymous, list: schedule.list };
  const runs = (await cloud.runsOf?.(siteNameOf(settings.urls[0] ?? ''))) ?? baseline?.crawlId;
  const choice = await chooseBaseline(scheduleSite(cloud.store, name, subject, runs));
  return startCrawl(cloud, { id, ...subject, ...choice, sealedSecrets: sealed, sealedWebhook, schedule: name });
}
