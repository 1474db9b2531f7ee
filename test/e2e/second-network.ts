import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../support/command.ts';

/** This machine, as the second network sees it. Out here nothing listens there, and in there nothing on 127.0.0.1. */
export const OUTSIDE = '127.0.0.2';

const IN_NAMESPACE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

export const hasNamespaces = () => spawnSync('unshare', [...IN_NAMESPACE, 'true']).status === 0;

/** Opens each port in its namespace, and hands the listening socket out. */
const DOORMAN = `
  process.on('message', (port) => {
    const server = net.createServer().listen(port, '${OUTSIDE}', () => process.send(port, server, () => server.close()));
  });`;

/** A network namespace that reaches these loopback ports at `OUTSIDE`. Gives a script that runs its arguments in it. */
export async function secondNetwork(ports) {
  const stdio = ['ignore', 'inherit', 'inherit', 'ipc'];
  const doorman = spawn('unshare', [...IN_NAMESPACE, process.execPath, '-e', DOORMAN], { stdio });
  onTestFinished(() => void doorman.kill());
  for (const port of ports) {
    doorman.send(port);
    const [, socket] = await once(doorman, 'message');
    const door = createServer((inside) => pipeline(inside, connect(port, '127.0.0.1'), inside, () => {}));
    door.listen(socket);
    onTestFinished(() => void door.close());
  }
  const script = join(scratchFolder(), 'enter');
  const enter = `nsenter --target ${doorman.pid} --user --net --preserve-credentials`;
  writeFileSync(script, `#!/bin/sh\nexec ${enter} "$@"\n`, { mode: 0o700 });
  return script;
}
