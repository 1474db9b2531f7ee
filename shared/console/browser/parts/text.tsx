import type { JSX } from 'preact';
import { moment } from '../../../report/wording.ts';
import { type Content, html } from '../../../report/writers/html/markup.ts';
import { defused } from '../../../report/writers/html/site-text.ts';
import { shortUrl, urlLink } from '../../../report/writers/html/url-link.ts';

const STEPS = [
  ['minute', 60],
  ['hour', 3600],
  ['day', 86_400],
  ['month', 2_629_746],
  ['year', 31_556_952],
] as const;

/** Markup that `report.html` has too. Its template has escaped all text in it; a plain string is escaped here. */
export function Shared({ of, block }: { of: Content; block?: boolean }): JSX.Element {
  const Tag = block ? 'div' : 'span';
  return <Tag dangerouslySetInnerHTML={{ __html: String(html`${of}`) }} />;
}

/** A site's or a user's text, which cannot reorder what stands around it. */
export const Text = ({ of }: { of: string }): JSX.Element => <bdi>{defused(of)}</bdi>;

/** A link to the site itself, or with `to` to a screen about that URL. */
export function Url({ url, origin, to }: { url: string; origin: string; to?: string }): JSX.Element {
  if (to === undefined) return <Shared of={urlLink(url, origin)} />;
  return (
    <a class="url" href={to}>
      {shortUrl(url, origin)}
    </a>
  );
}

export function When({ time }: { time: string }): JSX.Element {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const step = STEPS.findLast(([, length]) => Math.abs(seconds) >= length);
  const words = step && new Intl.RelativeTimeFormat('en').format(Math.round(seconds / step[1]), step[0]);
  return (
    <time dateTime={time} title={moment(time)}>
      {words ?? (seconds > 5 ? 'within a minute' : 'just now')}
    </time>
  );
}
