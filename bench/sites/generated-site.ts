import { serveForked } from './forked-server.ts';
import type { SiteShape } from './generated-pages.ts';
import type { ServedSite } from './served-site.ts';

export interface GeneratedSite extends SiteShape {
  /** By default a free one. */
  port?: number;
  /** Before each reply. */
  delayMs?: number;
  slow?: { every: number; delayMs: number };
}

export const serveGenerated = (site: GeneratedSite): Promise<ServedSite> =>
  serveForked(new URL('generated-server.ts', import.meta.url), site);
