import { parseSettings } from '../../settings/settings.ts';
import { lockedHosts, underCeilings } from '../admission.ts';
import type { Cloud } from '../ports.ts';
import { startCrawl } from '../start-crawl.ts';
import type { Firing } from './schedule.ts';

/** Starts one firing's crawl. Its id comes from the scheduled time, so a second delivery starts nothing. */
export async function fire(cloud: Cloud, { schedule, scheduledTime }: Firing): Promise<void> {
  const { name } = schedule;
  const at = new Date(scheduledTime).toISOString();
  const id = `${name}-${at.replace(/[-:]|\.\d+/g, '')}`;
  // The ceilings may have been lowered since the schedule was made.
  const settings = underCeilings(parseSettings(schedule.settings).settings, cloud.deployment.ceilings);

  const { sealedSecrets = null, baseline } = await cloud.scheduleNotes.read(name);
  if (schedule.loggedIn && !sealedSecrets) throw new Error(`Schedule ${name} has lost its headers: put it again`);
  const isSameSite = String(baseline?.hosts) === String(lockedHosts(settings.urls));
  const start = await startCrawl(cloud, {
    id,
    settings,
    sealedSecrets: schedule.loggedIn ? sealedSecrets : null,
    baseline: isSameSite ? baseline?.crawlId : undefined,
    schedule: name,
  });

  if (start.result === 'busy') {
    const because = `Crawl ${start.crawlId} of ${start.host} was still running.`;
    await cloud.scheduleNotes.note(name, { lastSkipped: { at, because } });
    cloud.log.warn('firing skipped', { schedule: name, at, because });
    cloud.addMetric('FiringsSkipped', 1);
  } else if (start.result !== 'clash' && start.record.state === 'running') {
    await cloud.scheduleNotes.note(name, { lastStarted: { at, crawlId: id } });
  }
}
