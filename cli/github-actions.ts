import { appendFile, readFile, realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { JudgedFinding, StoredReport } from '../shared/format/report-format.ts';
import { describeFinding, placesOf } from '../shared/report/findings/gate-wording.ts';
import { grouped, position } from '../shared/report/wording.ts';
import { summaryMarkdown } from '../shared/report/writers/summary-markdown.ts';
import { printable } from './printable.ts';

type Level = 'error' | 'warning';

/** GitHub shows this many of each level for one step, and cuts a message at 4,096 characters. */
const MOST_ANNOTATIONS = 10;

function command(level: Level, properties: Record<string, string | number>, message: string): string {
  const fields = Object.entries(properties).map(
    ([name, value]) => `${name}=${printable(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${level} ${fields.join(',')}::${printable(message).slice(0, 4000).replaceAll('%', '%25')}\n`;
}

/** GitHub places an annotation by its path from the top of the workspace. Any other names its place in the message. */
function annotation(level: Level, finding: JudgedFinding, workspace: string): string {
  const { file, page, line, type } = finding;
  const path = file === undefined ? '..' : relative(workspace, resolve(file));
  const isInside = !isAbsolute(path) && path.split(sep)[0] !== '..';
  const title = `sitecensus ${type}`;
  if (isInside) return command(level, { file: path.replaceAll(sep, '/'), line, title }, describeFinding(finding));
  return command(level, { title }, `${describeFinding(finding)}, on ${position(finding)} of ${file ?? page}`);
}

function annotations({ gate, whyInconclusive }: StoredReport, workspace: string): string[] {
  const title = 'sitecensus';
  const errors = whyInconclusive ? [command('error', { title }, whyInconclusive)] : [];
  if (!gate) return errors;
  const room = MOST_ANNOTATIONS - errors.length;
  const failures = gate.first.filter(({ fails }) => fails).slice(0, gate.failed > room ? room - 1 : room);
  const left = gate.failed - placesOf(failures);
  // Someone who fails on new breakage only has asked not to hear of the old in each pull request.
  const warnings = gate.first.filter((finding) => !finding.fails && (finding.new || !gate.onlyNew));
  return [
    ...errors,
    ...failures.map((finding) => annotation('error', finding, workspace)),
    ...(left > 0 ? [command('error', { title }, `${grouped(left)} more fail the run. See the log.`)] : []),
    ...warnings.slice(0, MOST_ANNOTATIONS).map((finding) => annotation('warning', finding, workspace)),
  ];
}

/** Under GitHub Actions: annotates the problems on `stream`, and adds `summary.md` of `folder` to the step summary. */
export async function tellGitHub(
  report: StoredReport,
  folder: string,
  stream: NodeJS.WriteStream | null,
): Promise<void> {
  const { GITHUB_ACTIONS, GITHUB_WORKSPACE, GITHUB_STEP_SUMMARY } = process.env;
  if (GITHUB_ACTIONS !== 'true') return;
  // The working directory is a real path, and the workspace may be named through a symbolic link.
  const workspace = await realpath(GITHUB_WORKSPACE || '.').catch(() => resolve());
  stream?.write(annotations(report, workspace).join(''));
  if (!GITHUB_STEP_SUMMARY || !report.gate) return;
  try {
    await appendFile(GITHUB_STEP_SUMMARY, `\n${await readFile(join(folder, summaryMarkdown.file), 'utf8')}`);
  } catch (error) {
    process.stderr.write(`sitecensus: the step summary was not written: ${printable((error as Error).message)}\n`);
  }
}
