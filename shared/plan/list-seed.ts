import type { Entry } from '../model/entry.ts';
import { nameOfList, type UrlList } from '../model/url-list.ts';
import { discoveryId, NO_URL } from '../model/url-number.ts';
import { needsAnchor } from '../url/fragment.ts';
import { hostOf } from '../url/url-parts.ts';
import type { Frontier } from './frontier.ts';

/**
 * Begins a check. There are no start URLs to survey, so the site is known at once. Gives the list as the entry of a
 * document that links to its rows, so that every rule finds their faults as it does those of a page's links.
 */
export function seedList(frontier: Frontier, list: UrlList): Entry {
  const { state, spec } = frontier;
  const { rows, file } = list;
  const name = nameOfList(list);
  state.site = { hosts: spec.settings.urls.map(hostOf), origins: [], pages: [] };
  for (const note of list.notes) state.note(note);
  const source = { taskId: NO_URL, url: name, depth: 0, hops: 0, isOnTopic: false, isStart: false };
  const targets = rows.map(({ url }) => frontier.offer(url, source));
  frontier.pick();

  const anchors = rows.map(({ fragment = '' }) => (spec.settings.fragments && needsAnchor(fragment) ? fragment : ''));
  const links = { targets, lines: rows.map(({ line }) => line), texts: '', fragments: anchors.join('\n') };
  state.controlled.anchors.wantAll(state.urls, links);
  const fault = { type: 'malformed', text: '', status: null, reason: 'malformed-url', fix: null };
  return {
    taskId: discoveryId(state.discoveries.push({ url: name, purpose: 'list' }) - 1),
    revision: 0,
    bytes: null,
    source: file === undefined ? undefined : { file, isRewrite: false },
    links,
    findings: list.malformed.map((row) => ({ ...fault, ...row })),
  };
}
