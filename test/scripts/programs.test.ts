import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EMULATOR_FOLDER } from '../../scripts/emulator/programs.ts';

test("two projects' set-ups, each with its own copy of the module, install a program once", async () => {
  const name = `test-${process.pid}`;
  onTestFinished(() => rm(join(EMULATOR_FOLDER, name), { recursive: true }));
  const copies = await Promise.all([
    import('../../scripts/emulator/programs.ts?one'),
    import('../../scripts/emulator/programs.ts?other'),
  ]);
  const install = vi.fn((folder) => mkdir(folder, { recursive: true }));
  await Promise.all(copies.map(({ installOnce }) => installOnce(name, install)));
  expect(install).toHaveBeenCalledOnce();
});
