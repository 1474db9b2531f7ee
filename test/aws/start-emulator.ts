import { startEmulator } from '../../scripts/emulator/emulator.ts';
import { unlessUnavailable } from './unless-unavailable.ts';

export default async function setup(project) {
  const emulator = await unlessUnavailable("the AWS adapters' tests", startEmulator());
  project.provide('endpoint', emulator?.endpoint ?? null);
  return () => emulator?.stop();
}
