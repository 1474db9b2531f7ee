import { Cron } from 'croner';
import { listOf, parseCron } from './cron.ts';

/** The next firings, in ISO 8601. */
export function nextRuns(line: string, timeZone: string, after: Date, count: number): string[] {
  const { minutes, hours, days, months, weekdays } = parseCron(line);
  const cron = new Cron([minutes, hours, days, months, weekdays].map(listOf).join(' '), { timezone: timeZone });
  const clock = new Intl.DateTimeFormat('en', { timeZone, hour: 'numeric', hourCycle: 'h23' });
  const runs: string[] = [];
  for (let run = cron.nextRun(after); run && runs.length < count; run = cron.nextRun(run)) {
    // Scheduler skips a time that daylight saving leaves out, where croner moves it an hour on.
    if (hours?.includes(Number(clock.format(run))) ?? true) runs.push(run.toISOString());
  }
  return runs;
}
