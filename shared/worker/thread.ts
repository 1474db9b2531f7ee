import type { BodyJob, BodyReading } from './body-job.ts';
import { readBody } from './read-body.ts';

/** What every thread runs. */
export default function readBodies(jobs: BodyJob[]): Promise<BodyReading[]> {
  return Promise.all(jobs.map(readBody));
}
