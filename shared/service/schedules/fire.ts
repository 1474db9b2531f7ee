import { underCeilings } from '../admission.ts';
import type { Cloud } from '../ports.ts';
import type { SealedSecrets } from '../sealed-secrets.ts';
import { chooseBaseline } from '../site.ts';
import { startCrawl } from '../start-crawl.ts';
import { isTrial } from '../trial/trial-id.ts';
import { type Firing, loadSchedule } from './schedule.ts';
import { scheduleSite } from './schedule-site.ts';
import { noteSkip } from './skip.ts';

/** Starts one firing's crawl. Its id comes from the scheduled time, so a second delivery starts nothing. */
export async function fire(cloud: Cloud, { schedule, scheduledTime }: Firing): Promise<void> {
  const { name } = schedule;
  const at = new Date(scheduledTime).toISOString();
  const id = `${name}-${at.replace(/[-:]|\.\d+/g, '')}`;
  const { settings: stored, params } = loadSchedule(schedule);
  // The ceilings may have been lowered since the schedule was made.
  const settings = isTrial(name) ? stored : underCeilings(stored, cloud.deployment.ceilings);

  const { sealedSecrets = null, sealedWebhook = null, isAnonymous, baseline } = await cloud.scheduleNotes.read(name);
  // The trial was ended while this firing was on its way.
  if (isTrial(name) && !sealedSecrets) return;
  if (schedule.loggedIn && !sealedSecrets) throw new Error(`Schedule ${name} has lost its headers: put it again`);
  let sealed = schedule.loggedIn ? sealedSecrets : null;
  if (params.length > 0) {
    // This function can't open the schedule's headers, so they go in as they are.
    const inner = sealed
      ? { sealed: Buffer.from(sealed).toString('base64'), startUrls: schedule.settings.urls }
      : undefined;
    sealed = await cloud.secretBox.seal({ params, inner } satisfies SealedSecrets, settings.urls);
  }
  const subject = { settings, loggedIn: sealed !== null && !isAnonymous, list: schedule.list };
  const choice = await chooseBaseline(scheduleSite(cloud.store, name, subject, baseline?.crawlId));
  const start = await startCrawl(cloud, {
    id,
    ...subject,
    ...choice,
    sealedSecrets: sealed,
    sealedWebhook,
    schedule: name,
  });

  if (start.result === 'busy') {
    await noteSkip(cloud, name, at, start);
  } else if (start.result !== 'clash' && start.record.state === 'running') {
    await cloud.scheduleNotes.note(name, { lastStarted: { at, crawlId: id } });
  }
}
