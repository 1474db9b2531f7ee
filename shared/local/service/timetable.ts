import type { Clock } from '../../model/clock.ts';
import type { Scheduler } from '../../service/ports.ts';
import { nextRuns } from '../../service/schedules/next-runs.ts';
import type { Firing, Schedule } from '../../service/schedules/schedule.ts';
import type { JsonFiles } from './json-files.ts';

export interface Appointment {
  schedule: Schedule;
  dueAt?: string;
}

/** Schedules on this machine. Each knows when it is due next, so whatever was missed is made up for, by one firing. */
export class Timetable implements Scheduler {
  constructor(
    private readonly appointments: JsonFiles<Appointment>,
    private readonly clock: Clock,
  ) {}

  save(schedule: Schedule): Promise<void> {
    const earlier = this.appointments.values.get(schedule.name);
    const keepsTimes = earlier?.schedule.cron === schedule.cron && earlier.schedule.timeZone === schedule.timeZone;
    return this.appointments.set(schedule.name, { schedule, dueAt: keepsTimes ? earlier.dueAt : this.next(schedule) });
  }

  async find(name: string): Promise<Schedule | null> {
    return this.appointments.values.get(name)?.schedule ?? null;
  }

  async names(limit: number, after = ''): Promise<{ names: string[]; next: string | null }> {
    const names = [...this.appointments.values.keys()].filter((name) => name > after).sort();
    return { names: names.slice(0, limit), next: names.length > limit ? (names[limit - 1] ?? null) : null };
  }

  remove(name: string): Promise<void> {
    return this.appointments.set(name, null);
  }

  /** A firing is struck off after it, so a kill repeats it, and a repeated firing starts nothing. */
  async fireDue(fire: (firing: Firing) => Promise<void>): Promise<void> {
    for (const [name, { schedule, dueAt }] of [...this.appointments.values]) {
      if (dueAt === undefined || Date.parse(dueAt) > this.clock.now()) continue;
      await fire({ schedule, scheduledTime: dueAt });
      const now = this.appointments.values.get(name);
      if (now) await this.appointments.set(name, { ...now, dueAt: this.next(now.schedule) });
    }
  }

  private next({ cron, timeZone }: Schedule): string | undefined {
    return nextRuns(cron, timeZone, new Date(this.clock.now()), 1)[0];
  }
}
