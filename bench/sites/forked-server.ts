import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { ServedSite } from './served-site.ts';

/** Runs a server that takes its site as JSON, sends its port, and then answers each message with its log. */
export async function serveForked(server: URL, site: object): Promise<ServedSite> {
  const child = fork(server, [JSON.stringify(site)], {
    serialization: 'advanced',
  });
  const exited = once(child, 'exit');
  const died = exited.then(() => Promise.reject(new Error('The server of the generated site ended early')));
  const nextMessage = async <Message>(): Promise<Message> => (await Promise.race([once(child, 'message'), died]))[0];

  return {
    origin: `http://127.0.0.1:${await nextMessage<number>()}`,
    takeLog() {
      child.send('log');
      return nextMessage();
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}
