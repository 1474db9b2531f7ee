import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findProgram } from './find-program.ts';

export interface Usage {
  wallSeconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
}

export interface Measurement extends Usage {
  exitCode: number | null;
  /** The end of what it printed. */
  output: string;
}

/** Runs a command in `folder` under GNU time, which sees its CPU time and peak resident memory from outside. */
export async function measure(command: string[], folder: string): Promise<Measurement> {
  const time = findProgram('gtime', 'time');
  if (!time) throw new Error('GNU time is needed: the package "time" on Debian, "gnu-time" in Homebrew');
  const [usageFile, outputFile] = [join(folder, 'usage.txt'), join(folder, 'output.txt')];
  // A proxy would be measured along with the tool.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name)));

  const output = await open(outputFile, 'w');
  const started = performance.now();
  const child = spawn(time, ['-f', '%U %S %M', '-o', usageFile, ...command], {
    cwd: folder,
    env,
    stdio: ['ignore', output.fd, output.fd],
  });
  const [exitCode] = await once(child, 'exit');
  const wallSeconds = (performance.now() - started) / 1000;
  await output.close();

  const lastLine = (await readFile(usageFile, 'utf8')).trim().split('\n').at(-1) ?? '';
  const [user = Number.NaN, system = Number.NaN, kibibytes = Number.NaN] = lastLine.split(' ').map(Number);
  return {
    wallSeconds,
    cpuSeconds: user + system,
    peakMegabytes: (kibibytes * 1024) / 1e6,
    exitCode,
    output: (await readFile(outputFile, 'utf8')).slice(-1000),
  };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}
