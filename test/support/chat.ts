import { json } from 'node:stream/consumers';
import { serve } from './site.ts';

/** The secret part of the webhook's URL. */
export const TOKEN = 't0ps3cret';

/** A webhook on loopback. `heard` has each posted body; `reply` gets their number, and may leave a post unanswered. */
export async function chatServer(reply: (count) => unknown = () => 'ok', options = {}) {
  const heard = [];
  const site = await serve({ '*': async (request) => reply(heard.push(await json(request))) }, options);
  return { site, heard, url: `${site.origin}/hook/${TOKEN}` };
}
