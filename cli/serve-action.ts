import { once } from 'node:events';
import { type ConsoleOptions, openConsole } from '../shared/console/server.ts';
import { printable } from './printable.ts';

/** Runs until Ctrl-C. */
export async function serve(flags: Pick<ConsoleOptions, 'port' | 'host' | 'remote'>): Promise<void> {
  const say = (text: string): void => void process.stderr.write(`sitecensus: ${printable(text)}\n`);
  const { address, close } = await openConsole({ ...flags, token: process.env.SITECENSUS_CONSOLE_TOKEN, say });
  process.stdout.write(`Console: ${address}\n`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await close();
  process.exit();
}
