import type { HostNews, Hosts } from '../fetch/hosts.ts';
import type { Backend } from '../model/ports.ts';
import { fromScratchJson, toScratchJson } from '../storage/scratch-version.ts';

const stateOf = (news: HostNews[]): string =>
  news
    .map(({ origin, troubledAt, lost }) => `${origin} ${troubledAt} ${lost}`)
    .sort()
    .join();

/**
 * Passes news of hosts' trouble between the workers that share them, and on to later ones. A healthy crawl only reads.
 * A write may replace another's, and that one is made again at its worker's next exchange.
 */
export async function exchangeHostNews({ store, workPrefix }: Backend, lane: string, hosts: Hosts): Promise<void> {
  const key = `${workPrefix}hosts/${lane.replace(/-\d+$/, '')}`;
  const saved = await store.read(key);
  const theirs = saved ? fromScratchJson<HostNews[]>(saved) : [];
  for (const news of theirs) hosts.hear(news);
  const ours = hosts.news();
  if (ours.length > 0 && stateOf(ours) !== stateOf(theirs)) await store.write(key, toScratchJson(ours));
}
