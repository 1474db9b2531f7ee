import type { ReportJob } from '../report-job.ts';

function unmatched({ spec, subject, state, crawl }: ReportJob): Record<'key' | 'pattern' | 'name', string>[] {
  return (['include', 'exclude'] as const)
    .flatMap((key) => spec.settings[key].map((pattern) => ({ key, pattern, name: `--${key} '${pattern}'` })))
    .filter(({ name }) => !state.matchedPatterns.has(name))
    .filter(
      ({ key, pattern }) =>
        key === 'include' || !crawl.excludedSitemaps.some(subject.matcher(pattern, crawl.corrections)),
    );
}

export function matchPatterns(job: ReportJob, numbers: number[]): void {
  const { urls, subject, crawl, state } = job;
  for (const { key, pattern, name } of unmatched(job)) {
    const matches = subject.matcher(pattern, crawl.corrections);
    if (numbers.some((number) => (urls.isSite(number) || key === 'exclude') && matches(urls.url(number))))
      state.matchedPatterns.add(name);
  }
}

export function notesOnPatterns(job: ReportJob): string[] {
  return unmatched(job).map(({ pattern, name }) => {
    const isOpen = /^(\/|\*|https?:)/.test(pattern);
    const hint = isOpen ? 'must match the whole path or URL, so it may need a *' : 'starts with /, * or http';
    return `${name} matched nothing.${isOpen && pattern.endsWith('*') ? '' : ` A pattern ${hint}.`}`;
  });
}
