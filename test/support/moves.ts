import { compare } from '../../shared/index.ts';
import { census } from './census.ts';
import { fakeClock } from './clock.ts';
import { anchors, range, serve } from './site.ts';

/** Text that shares no three words with that of another seed. */
export const prose = (seed, length = 80) =>
  range(length, (index) =>
    (seed * 7919 + index * 104_729 + 1e6).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]),
  ).join(' ');

export const article = (title, text, rest = '') => `<title>${title}</title><nav>Menu</nav><main>${text}</main>${rest}`;

/** A site whose home page links to each of `pages`, but not to `unlinked`. */
export const siteOf = (pages, unlinked = {}) => serve({ '/': anchors(...Object.keys(pages)), ...pages, ...unlinked });

/** Crawls both sites and compares them. `of` gives an old path's result, new path and evidence. */
export async function moveBetween(old, now, { settings = {}, ...options } = {}) {
  const reports = [(await census(old, settings)).folder, (await census(now, settings)).folder];
  for (const site of [old, now]) site.log.length = 0;
  const move = await compare(...reports, { clock: fakeClock(), ...options });
  const row = (path) => move.rows.find((one) => one.old === old.origin + path);
  const of = (path) =>
    [row(path).result, row(path).new?.replace(now.origin, ''), row(path).by].filter(Boolean).join(' ');
  return { ...move, reports, row, of };
}

/** An article whose words and title follow from `seed`. */
export const page = (seed, title = `Title ${prose(seed + 500, 2)}`) => article(title, prose(seed));
