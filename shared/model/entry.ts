import type { LinkList } from './link-list.ts';
import type { Visit } from './visit.ts';

/** A `LinkList` whose URLs have become numbers. */
export interface NumberedLinks extends Omit<LinkList, 'urls' | 'logins' | 'nofollows' | 'aliases' | 'missing'> {
  targets: number[];
}

/** One visit as Plan accepted it. The rest of what is known of the URL is in the table. */
export interface Entry
  extends Pick<
    Visit,
    | 'bytes'
    | 'milliseconds'
    | 'lastModified'
    | 'source'
    | 'page'
    | 'document'
    | 'documentFormat'
    | 'svgIds'
    | 'isManifest'
    | 'fileDigest'
    | 'stored'
    | 'isUnchanged'
    | 'neededCookies'
    | 'findings'
    | 'redirectFragment'
    | 'isCutShort'
    | 'certificateExpires'
  > {
  taskId: number;
  /** It stands only if this is the URL's last revision. */
  revision: number;
  links?: NumberedLinks;
  /** The page of which it is a sort order, a history or another view. */
  viewOf?: number;
  isFeed?: true;
}
