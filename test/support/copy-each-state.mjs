// Loaded into the command with --import. Before each call that changes a file, it copies the folder WATCHED into STATES:
// that is what a kill at this point would leave.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

const CHANGES = ['open', 'writeFile', 'rename', 'link', 'copyFile', 'truncate', 'rm', 'rmdir', 'mkdir'];
const { WATCHED, STATES } = process.env;
let [count, isCopying] = [0, false];

function copyState() {
  if (isCopying || !fs.existsSync(WATCHED)) return;
  isCopying = true;
  fs.cpSync(WATCHED, join(STATES, String(count++).padStart(5, '0')), { recursive: true });
  isCopying = false;
}

function watch(owner, name) {
  const change = owner[name];
  owner[name] = (...args) => {
    copyState();
    return change(...args);
  };
}

for (const name of isMainThread ? CHANGES : []) {
  watch(fs, `${name}Sync`);
  watch(fs.promises, name);
}
syncBuiltinESMExports();
