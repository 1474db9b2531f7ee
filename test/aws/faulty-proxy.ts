import { request } from 'undici';
import { serve } from '../support/site.ts';
import { endpoint } from './resources.ts';

/**
 * A proxy before the emulator. Each fault deals with one request, in turn: it gets the request's body and `pass`,
 * which sends a body on, and gives the reply, or nothing to cut the connection. Later requests pass untouched.
 */
export async function faultyProxy(...faults) {
  const proxy = await serve({
    async '*'(incoming) {
      const { expect: _, 'content-length': __, ...headers } = incoming.headers;
      const body = Buffer.concat(await incoming.toArray());
      async function pass(sent = body) {
        const reply = await request(endpoint + incoming.url, { method: incoming.method, headers, body: sent });
        const { 'transfer-encoding': _, ...replyHeaders } = reply.headers;
        return { status: reply.statusCode, headers: replyHeaders, body: Buffer.from(await reply.body.arrayBuffer()) };
      }
      const reply = await (faults.shift() ?? (() => pass()))({ body, pass });
      if (!reply) incoming.socket.destroy();
      return reply;
    },
  });
  return proxy;
}

export const xmlError = (status, code) => () => ({ status, body: `<Error><Code>${code}</Code></Error>` });

export const jsonReply = (status, value) => ({
  status,
  headers: { 'content-type': 'application/x-amz-json-1.0' },
  body: JSON.stringify(value),
});

export const lostReply = async ({ pass }) => void (await pass());
