import { pathOf } from './sites/generated-pages.ts';

/** What the addresses of the large site's screens need. */
export interface Subject {
  name: string;
  origin: string;
  older: string;
  newer: string;
  deadUrl: string;
}

/** Every screen, with each of its filters and tabs. No two are the same, so none is answered from an earlier one. */
export function screensOf({ name, origin, older, newer, deadUrl }: Subject): [title: string, address: string][] {
  const views: Record<string, string[]> = {
    '': ['', `run=${older}`],
    problems: [
      '',
      'by=page',
      'offset=2000',
      'type=fragment',
      'type=advice',
      'type=all&state=all',
      'owner=news',
      'owner=library&by=page',
      `section=${origin}/people/`,
      'age=new',
      'state=accepted',
      'q=article-7',
      `page=${origin}${pathOf(7)}`,
      `run=${older}`,
    ],
    problem: [`type=dead&url=${deadUrl}`],
    accepted: [''],
    documents: [
      '',
      'show=Untagged',
      'links=Linked&format=PDF',
      'q=paper-12',
      'sort=Size',
      'sort=Document&offset=100',
      `run=${older}`,
    ],
    changes: ['', 'offset=100', `from=${newer}&to=${older}`],
    page: ['', `url=${pathOf(7)}`, `url=${pathOf(1)}&limit=1000`, 'url=/files/paper-2.pdf', `url=${deadUrl}`],
    search: [
      '',
      'q=table',
      'q=table&offset=500',
      'q=nowhere-at-all',
      'how=regex&q=tab.e',
      'how=source&q=menu-item',
      'how=select&q=h1',
    ],
    exports: [''],
    runs: [''],
    owners: [''],
    settings: [''],
  };
  const ofSite = Object.entries(views).flatMap(([screen, queries]) =>
    queries.map((query): [string, string] => [
      `${screen || 'overview'} ${query.replaceAll(origin, '').replace(older, 'older').replace(newer, 'newer')}`,
      `/sites/${name}${screen && `/${screen}`}?${query}`,
    ]),
  );
  return [['sites', '/'], ['sites show=troubled', '/?show=troubled'], ...ofSite];
}
