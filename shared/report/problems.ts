import type { Entry } from '../plan/step.ts';
import { FLAG, NO_URL } from '../plan/url-table.ts';
import { jsonLines } from './outputs.ts';
import type { ProblemRow } from './report-format.ts';
import type { ReportJob } from './report-job.ts';
import type { Place } from './report-view.ts';
import { deadSince } from './rows.ts';
import { problemsCsvRows } from './writers/csv.ts';

const ROWS_AT_ONCE = 2000;

/** A URL's likely fix. Only a 404 or a 410 suggests that the link, and not the server, is wrong. */
export function fixFor({ crawl: { urls }, state }: ReportJob, number: number): string | null {
  const fix =
    isMissing(urls.status.get(number)) && urls.has(number, FLAG.site)
      ? state.fixes.find(urls, urls.url(number))
      : NO_URL;
  return fix === NO_URL ? null : urls.url(fix);
}

export function isMissing(status: number): boolean {
  return status === 404 || status === 410;
}

function withFragment(url: string, anchor: string): string {
  return Object.assign(new URL(url), { hash: `#${anchor}` }).href;
}

/** The faulty links of one page, style sheet or sitemap, in the order in which they stand. */
function* problemsOn(job: ReportJob, { taskId, links }: Entry): Generator<ProblemRow> {
  if (!links) return;
  const { crawl, verdicts, state } = job;
  const { urls } = crawl;
  const fragments = links.fragments?.split('\n');
  const seen = new Set<string>();
  const isFirst = (key: string): boolean => seen.size < seen.add(key).size;
  let texts: string[] | undefined;

  for (let position = 0; position < links.targets.length; position++) {
    const target = links.targets[position] as number;
    if (state.troubled.get(target) === 0) continue;
    const fragment = fragments?.[position];
    const outcome = verdicts.outcome(target);
    const isSuspected = state.suspected.get(target) === 1;
    const missing = fragment && outcome !== 'dead' ? state.fragments.fault(verdicts.end(target), fragment) : null;
    if (outcome !== 'dead' && outcome !== 'unsure' && !isSuspected && !missing) continue;

    texts ??= links.texts.split('\n');
    // The copy keeps a finding from holding all of the page's texts in memory.
    const text = Buffer.from(texts[position] ?? '').toString();
    const place: Place = { page: crawl.urlOf(taskId), line: links.lines[position] ?? 1, text };
    const url = urls.url(target);
    const status = urls.status.get(target) || null;
    if ((outcome === 'dead' || outcome === 'unsure' || isSuspected) && isFirst(`${target} ${place.line} ${text}`)) {
      state.highlights.addPlace(target, place);
      if (isSuspected) state.outputs.add('suspected.jsonl', jsonLines([{ url, ...place }]));
      if (outcome === 'dead') {
        const reason = verdicts.reason(target);
        yield {
          type: 'dead',
          url,
          ...place,
          status,
          reason,
          fix: fixFor(job, target),
          deadSince: deadSince(job, target),
        };
      }
    }
    if (missing && isFirst(`${target}#${fragment} ${place.line} ${text}`)) {
      const fix = missing.anchor === null ? null : withFragment(url, missing.anchor);
      const row = {
        type: 'fragment',
        url: `${url}#${fragment}`,
        ...place,
        status,
        reason: 'missing-fragment',
        fix,
      } as const;
      if (!state.brokenFragments.repeats(fragment ?? '', target)) state.totals.counts.brokenFragments++;
      state.highlights.addLinkFault('fragments', row, place, isFirst(row.url));
      yield row;
    }
  }

  for (const { url, line, text } of links.malformed ?? []) {
    if (!isFirst(`malformed ${url} ${line} ${text}`)) continue;
    const place = { page: crawl.urlOf(taskId), line, text };
    const row = { type: 'malformed', url, ...place, status: null, reason: 'malformed-url', fix: null } as const;
    state.totals.counts.malformed++;
    state.highlights.addLinkFault('malformed', row, place, isFirst(`malformed ${url}`));
    yield row;
  }
}

export async function writeProblems(job: ReportJob, entries: Entry[]): Promise<void> {
  const { outputs, troubled } = job.state;
  const isTroubled = (target: number): boolean => troubled.get(target) === 1;
  let rows: ProblemRow[] = [];
  const flush = (): Promise<void> => {
    outputs.add('problems.jsonl', jsonLines(rows));
    outputs.add('problems.csv', problemsCsvRows(rows));
    rows = [];
    return outputs.spill(job.backend);
  };
  for (const entry of entries.filter(({ links }) => links?.malformed || links?.targets.some(isTroubled))) {
    for (const row of problemsOn(job, entry)) if (rows.push(row) >= ROWS_AT_ONCE) await flush();
  }
  await flush();
}
