import pMap from 'p-map';
import type { Document } from '../model/document.ts';
import type { Link } from '../model/link.ts';
import { type Profile, profileOf, type Template } from '../pairing/profile.ts';
import { ContentReader, type StoredUrl } from '../pairing/stored-content.ts';
import { detach } from '../read/excerpt.ts';
import type { Work } from '../stored/threads.ts';
import { hostOf, withoutWww } from '../url/url-parts.ts';

export type KeptLink = Pick<Link, 'url' | 'fragment'>;

/** Which links to keep: those with a fragment, or those to some hosts. */
export type WantedLinks = 'anchored' | Set<string>;

/** What `compare` needs of a page or document. */
export interface PageReading extends Pick<Document, 'isNoindex' | 'canonical'> {
  profile: Pick<Profile, 'title' | 'sketch' | 'digest'>;
  isStored: boolean;
  refreshesTo?: string;
  links: KeptLink[];
}

function keptLinks(own: string, links: Link[], wanted: WantedLinks): KeptLink[] {
  const isWanted = ({ url, fragment, malformed }: Link): boolean =>
    wanted === 'anchored'
      ? fragment !== '' && url !== own
      : !malformed && wanted.size > 0 && wanted.has(withoutWww(hostOf(url)));
  return links.filter(isWanted).map(({ url, fragment }) => ({ url, fragment }));
}

export const profileReading: Work<{ template: Template; wanted: WantedLinks }, StoredUrl, PageReading> = {
  name: 'profiles',
  bytesOf: ({ place }) => (place?.original ?? place)?.length ?? 0,
  start(folder, { template, wanted }) {
    const reader = new ContentReader(folder);
    async function read(page: StoredUrl): Promise<PageReading> {
      const content = await reader.read(page);
      const { isNoindex, refresh, canonical, links = [] } = content.page ?? {};
      const { title, sketch, digest } = profileOf(page, content, template);
      return {
        profile: { title, sketch, digest },
        isStored: (content.page ?? content.digest) !== undefined,
        isNoindex,
        canonical,
        refreshesTo: refresh && !refresh.isInNoscript && refresh.url !== page.url ? detach(refresh.url) : undefined,
        links: keptLinks(page.url, links, wanted),
      };
    }
    return { run: (pages) => pMap(pages, read, { concurrency: 1 }) };
  },
};
