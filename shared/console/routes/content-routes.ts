import { basename, join } from 'node:path';
import type { Context } from 'hono';
import type { Crawl } from '../../service/crawl-record.ts';
import { EXPORT_ENDINGS } from '../../stored/export/formats.ts';
import { refusal } from '../backing.ts';
import type { Site } from '../sites.ts';
import { isPending } from '../slow-answers.ts';
import { answerWith, sliceOf } from './request.ts';
import type { Parts, Routes } from './routes.ts';

export interface Offer {
  links: string[];
  notes: string[];
}

/** What a run's report holds, and how two runs differ. */
export function serveContent(routes: Routes, { backing, sites, reports, downloads }: Parts): void {
  function serve(
    name: string,
    ask: (site: Site, run: Crawl, query: Record<string, string>, context: Context) => Promise<object>,
  ): void {
    routes.get(`/sites/:name/${name}`, async (context) => {
      const site = await sites.named(context.req.param('name') ?? '');
      const query = context.req.query();
      return answerWith(await ask(site, reports.runOf(site, query.run), query, context));
    });
  }
  const olderOf = (site: Site, id?: string): Crawl => reports.runOf(site, id || 'none');

  serve('documents', (site, run, chosen, { req }) => reports.ask(site, run, 'documents', { chosen, ...sliceOf(req) }));
  serve('search', (site, run, { q = '', how }, { req }) =>
    reports.ask(site, run, 'search', { text: q, how, ...sliceOf(req) }),
  );
  serve('links', (site, run, { url = '/' }, { req }) =>
    reports.ask(site, run, 'links', { url, limit: sliceOf(req).limit }),
  );
  serve('changes', (site, run, { from }) => reports.ask(site, run, 'changes', { older: olderOf(site, from) }));
  serve('edits', (site, run, { from, url }, { req }) =>
    reports.ask(site, run, 'edits', { older: olderOf(site, from), url, ...sliceOf(req) }),
  );
  serve('files', (site, run) => reports.ask(site, run, 'files', {}));

  serve('download', async (site, run, { file = '' }): Promise<object> => {
    if (EXPORT_ENDINGS.includes(file)) {
      const name =
        file === '.xml' ? 'sitemap.xml' : `${basename(site.record.name)}-${run.startedAt.slice(0, 10)}${file}`;
      const made = await reports.ask(site, run, 'exported', { name });
      return isPending(made)
        ? made
        : ({ links: made.paths.map((path) => downloads.offer(path)), notes: made.notes } satisfies Offer);
    }
    const { files } = await reports.wait(site, run, 'files', {});
    if (!files.some(({ name }) => name === file)) throw refusal(404, 'The report has no such file.');
    return { links: [downloads.offer(join(await backing.reportOf(run.id, 'rows'), file))], notes: [] } satisfies Offer;
  });
}
