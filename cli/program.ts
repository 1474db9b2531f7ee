import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { CensusError } from '../shared/model/census-error.ts';
import { VERSION } from '../shared/model/version.ts';
import { SettingsError } from '../shared/settings/settings.ts';
import { flagOfSetting } from './crawl-flags.ts';
import { watchOutput } from './output.ts';
import { printable, printableLines } from './printable.ts';
import { reader } from './reader.ts';
import { refuseSplitHeaders, withoutSecrets, withoutTypedValues } from './slips.ts';

const typed = process.argv.slice(2);

function explain(error: unknown): string {
  if (error instanceof SettingsError) {
    if (error.key === 'urls') return `A start URL ${error.problem}.`;
    const flag = flagOfSetting(error.key);
    if (flag) return `${flag} (${error.key}): ${error.problem}`;
  }
  if (error instanceof CensusError) return error.message;
  return `Unexpected error: ${error instanceof Error ? error.message : error}. SITECENSUS_DEBUG=1 shows where.`;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  if (process.env.SITECENSUS_DEBUG) console.error(printableLines(withoutSecrets(inspect(error), typed)));
  process.stderr.write(`sitecensus: ${printable(withoutSecrets(explain(error), typed))}\n`);
  process.exitCode = 2;
}

export function runProgram(...commands: ((program: Command) => void)[]): void {
  const program = new Command('sitecensus')
    .description('Crawls a website and takes its census: files, words, dead links and changes.')
    .version(VERSION)
    .configureOutput({ outputError: (text, write) => write(printableLines(withoutTypedValues(text))) })
    .hook('preAction', (_, command) => refuseSplitHeaders(command, typed))
    .exitOverride();
  for (const addTo of commands) addTo(program);

  watchOutput();
  process.on('uncaughtException', (error) => {
    fail(error);
    process.exit();
  });
  program
    .parseAsync()
    .catch(fail)
    .finally(() => reader.close());
}
