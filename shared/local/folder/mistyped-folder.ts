import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import leven from 'leven';
import { CensusError } from '../../model/census-error.ts';
import { REASONS } from '../../model/reason.ts';
import { toStartUrl } from '../../url/start-url.ts';
import { MARKDOWN_FILE } from './repository-host.ts';

const NO_HOST = ['host-not-found', 'dns-failure', 'local-network', 'proxy-failure'] as const;

/** The folder or Markdown file that is spelt most like `path`, name by name. */
function nearestPath(path: string): string | null {
  if (existsSync(path)) return path;
  const parent = dirname(path) === path ? null : nearestPath(dirname(path));
  if (parent === null) return null;
  const typed = basename(path).toLowerCase();
  try {
    const [nearest] = readdirSync(parent, { withFileTypes: true })
      .filter((entry) => !entry.isFile() || MARKDOWN_FILE.test(entry.name))
      .map(({ name }) => ({ name, distance: leven(typed, name.toLowerCase()) }))
      .sort((a, b) => a.distance - b.distance);
    return nearest && nearest.distance <= (typed.length > 3 ? 2 : 1) ? join(parent, nearest.name) : null;
  } catch {
    return null;
  }
}

/** A sentence to append, or nothing. */
export function suggestPath(typed: string): string {
  const near = nearestPath(typed);
  return near === null || near === typed ? '' : ` Did you mean ${near}?`;
}

const failedStart = (message: string, starts: string[]): string | undefined =>
  starts.find(
    (start) =>
      !/[:@?]/.test(start) && !existsSync(start) && message.includes(`Cannot start from ${toStartUrl(start)?.url}. `),
  );

const isHostless = (message: string): boolean => NO_HOST.some((reason) => message.includes(REASONS[reason]));

/** Whether a crawl that failed with this message was most likely meant for a folder, and so is worth no report. */
export function wasMeantAsFolder(message: string, starts: string[]): boolean {
  const typed = starts.length === 1 && isHostless(message) ? failedStart(message, starts) : undefined;
  return typed !== undefined && (!/^[^/]*\./.test(typed) || MARKDOWN_FILE.test(typed) || suggestPath(typed) !== '');
}

/** A name that is no folder is taken for a host. If no host answers to it either, the error says both. */
export function withFolderHint(error: unknown, starts: string[]): unknown {
  if (!(error instanceof CensusError)) return error;
  const { message } = error;
  const typed = failedStart(message, starts);
  if (typed === undefined) return error;
  const suggestion = suggestPath(typed);
  if (suggestion === '' && !isHostless(message)) return error;
  const hint = ` There is no ${MARKDOWN_FILE.test(typed) ? 'file' : 'folder'} ${typed} either.${suggestion}`;
  return new CensusError(message.replace(/ The report is .*|$/s, (rest) => hint + rest));
}
