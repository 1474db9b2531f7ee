import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { SiteShape } from './generated-pages.ts';
import type { ServedSite } from './served-site.ts';

export interface GeneratedSite extends SiteShape {
  /** Before each reply. */
  delayMs?: number;
  slow?: { every: number; delayMs: number };
}

export async function serveGenerated(site: GeneratedSite): Promise<ServedSite> {
  const child = fork(new URL('generated-server.ts', import.meta.url), [JSON.stringify(site)], {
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
