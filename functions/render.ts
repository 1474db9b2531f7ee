import { withoutCoreFiles } from '../shared/aws/lambda-limits.ts';
import { CHROMIUM_PACKAGE } from '../shared/aws/stack-deployment.ts';
import { renderAlone } from '../shared/render/browser-renderer.ts';
import type { BrowserBuild } from '../shared/render/chromium.ts';
import { playRound } from '../shared/render/replay.ts';

/** The package would let a page read what other origins answer. */
const UNSAFE_FLAGS = ['--disable-web-security', '--allow-running-insecure-content'];

async function unpackChromium(): Promise<BrowserBuild> {
  const chromium: { args: string[]; executablePath(): Promise<string> } = (await import(CHROMIUM_PACKAGE)).default;
  // The package sets these to where it unpacks its libraries and fonts.
  const { LD_LIBRARY_PATH = '', FONTCONFIG_PATH = '' } = process.env;
  const args = chromium.args.filter((flag) => !UNSAFE_FLAGS.includes(flag));
  const path = await withoutCoreFiles(await chromium.executablePath());
  return { path, args, env: { LD_LIBRARY_PATH, FONTCONFIG_PATH } };
}

/** Kept only once it has worked, so that the next call tries again after a failure. */
let unpacked: BrowserBuild | undefined;

/** Each call has a browser of its own, so that nothing of one crawl's page is there for the next. */
export async function handler({ round }: { round: string }): Promise<{ reply: string }> {
  const build = unpacked ?? (await unpackChromium());
  unpacked = build;
  return { reply: await playRound(round, { render: (...call) => renderAlone(build, ...call) }) };
}
