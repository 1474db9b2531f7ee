import type { LinkList } from '../model/link-list.ts';
import type { Visit } from '../model/visit.ts';
import type { StopReason } from '../storage/scratch.ts';

/** A `LinkList` whose URLs have become numbers. */
export interface NumberedLinks extends Omit<LinkList, 'urls' | 'logins' | 'loads' | 'nofollows'> {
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
    | 'svgIds'
    | 'fileDigest'
    | 'stored'
    | 'isUnchanged'
    | 'findings'
    | 'redirectFragment'
    | 'isCutShort'
    | 'certificateExpires'
  > {
  taskId: number;
  /** It stands only if this is the URL's last revision. */
  revision: number;
  links?: NumberedLinks;
}

/** One commit of Plan's. The first three fields are enough to repeat it; the entries are what Report reads. */
export interface Step {
  /** How many tasks were merged. */
  merged: number;
  stop: StopReason | null;
  /** The tasks among them that the stop left without a result. */
  abandoned: number[];
  entries: Entry[];
}

/** Whether a crawl's steps are worth keeping in memory for Report. A larger one's would only push each other out. */
export const keepsSteps = (urls: { size: number }): boolean => urls.size <= 10_000;
