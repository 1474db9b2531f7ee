import { NO_URL } from '../plan/url-table.ts';
import { ADVICE } from '../rules/rules.ts';
import { countFinding } from './findings/findings.ts';
import { adviceOn, isLive } from './findings/visit-advice.ts';
import { joinedCrawl } from './joining/joined-crawl.ts';
import { overUrls } from './pass.ts';
import type { Pass } from './report-job.ts';

export const settleTwins = overUrls((job, numbers) => {
  const { advice, distinct } = job.state;
  for (const number of numbers) advice.twins.settle(number, isLive(job, number) && distinct.sameAs(number) === NO_URL);
});

export const writeCertificateAdvice: Pass = async (job) => {
  const crawl = joinedCrawl(job);
  const rows = [...job.state.advice.certificates].flatMap(([origin, expires]) =>
    ADVICE.flatMap(({ id, checkCertificate }) => {
      const detail = checkCertificate?.(crawl, expires);
      return detail ? countFinding(job, adviceOn(`${origin}/`, id, detail), true) : [];
    }),
  );
  job.state.outputs.add((writer) => writer.findings?.(rows));
  return true;
};
