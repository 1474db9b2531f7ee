import type { ReportJob } from '../report-job.ts';

function unmatched({ spec, subject, state, crawl }: ReportJob): Record<'key' | 'pattern' | 'name', string>[] {
  const scoping = (['include', 'exclude'] as const).flatMap((key) =>
    spec.settings[key].map((pattern) => ({ key, pattern, name: `--${key} '${pattern}'` })),
  );
  // In a folder, an owner's pattern may be for the names of files.
  const owned = Object.entries(spec.settings.owners ?? {})
    .flatMap(([owner, all]) => all.map((pattern) => ({ key: 'owners', pattern, name: `'${pattern}' of ${owner}` })))
    .filter(({ pattern }) => subject.folders.length === 0 || /^(\/|https?:)/.test(pattern));
  return [...scoping, ...owned]
    .filter(({ name }) => !state.matchedPatterns.has(name))
    .filter(
      ({ key, pattern }) =>
        key !== 'exclude' || !crawl.excludedSitemaps.some(subject.matcher(pattern, crawl.corrections)),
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

export function ownsNoPage(job: ReportJob, owner: string): boolean {
  const idle = new Set(unmatched(job).flatMap(({ key, pattern }) => (key === 'owners' ? pattern : [])));
  return job.spec.settings.owners?.[owner]?.every((pattern) => idle.has(pattern)) ?? true;
}

export function notesOnPatterns(job: ReportJob): string[] {
  return unmatched(job).map(({ pattern, name }) => {
    const isOpen = /^(\/|\*|https?:)/.test(pattern);
    const hint = isOpen ? 'must match the whole path or URL, so it may need a *' : 'starts with /, * or http';
    return `${name} matched nothing.${isOpen && pattern.endsWith('*') ? '' : ` A pattern ${hint}.`}`;
  });
}
