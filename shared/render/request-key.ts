import type { PageRequest } from './renderer.ts';

const CLOCK_SLACK_MS = 5000;
/** A time in milliseconds or seconds, or a random fraction, as the whole of a parameter's name or value. */
const CACHE_BUSTER = /(?<=[?&=_])(?:\d{13}|\d{10}|0\.\d{10,})(?=[&=]|$)/g;

/** The same for requests that differ only in a cache buster. `since` is when the page began, in epoch milliseconds. */
export function requestKey({ url, body }: PageRequest, since: number): string {
  const isNow = (time: number): boolean => time > since - CLOCK_SLACK_MS && time < Date.now() + CLOCK_SLACK_MS;
  const plain = url.replace(CACHE_BUSTER, (text) => (+text < 1 || isNow(+text) || isNow(1000 * +text) ? '' : text));
  return body === undefined ? plain : `${plain} ${body}`;
}
