import { type Command, InvalidArgumentError, Option } from 'commander';
import { addSettingsFlags } from '../crawl-flags.ts';

// These load the AWS signer, which a local crawl must not pay for.
const crawls = (): Promise<typeof import('./crawl-actions.ts')> => import('./crawl-actions.ts');
const schedules = (): Promise<typeof import('./schedule-actions.ts')> => import('./schedule-actions.ts');

const stackOption = (): Option => new Option('--remote <api-url>', "the stack's API").env('SITECENSUS_API');

/** The commands that manage a deployed stack's crawls and schedules. */
export function addRemoteCommands(program: Command): void {
  program
    .command('list')
    .description("list the reports under ./sitecensus-reports, or a stack's crawls, newest first")
    .addOption(stackOption())
    .option('--limit <n>', 'how many to list', wholeNumber, 20)
    .option('--json', 'print JSON')
    .action(async (flags, command) => {
      // An empty variable names no stack, but an empty option was meant to.
      const hasStack = flags.remote || command.getOptionValueSource('remote') === 'cli';
      return (hasStack ? await crawls() : await import('../list-action.ts')).list(flags);
    });

  remote(program, 'show <id>', "show a crawl's progress or summary")
    .option('--json', 'print JSON, with a link to each file')
    .action(async (id, flags) => (await crawls()).show(id, flags));

  remote(program, 'fetch <id>', "download a crawl's report")
    .option('--out <dir>', 'the report folder (default: ./sitecensus-reports/<id>)')
    .option('--no-pages', 'leave out the stored pages')
    .action(async (id, flags) => (await crawls()).fetchReport(id, flags));

  remote(program, 'cancel <id>', 'stop a crawl, with a partial report').action(async (id, flags) =>
    (await crawls()).cancel(id, flags),
  );

  remote(program, 'doctor', 'try a stack from end to end, and say how to fix what fails')
    .option('--json', 'print JSON')
    .action(async (flags) => (await import('./doctor-action.ts')).examine(flags));

  const schedule = program.command('schedule').description("manage a stack's recurring audits");

  const add = remote(schedule, 'add <name> [urls...]', 'add a recurring audit, or replace the one of that name')
    .requiredOption('--cron <line>', 'five fields, as in crontab: "0 6 * * 1" is Mondays at 06:00')
    .option('--time-zone <zone>', 'a name such as Europe/Berlin (default: UTC)')
    .option('--list <file>', 'check the URLs that this list has now, in the place of a crawl');
  addSettingsFlags(add, { quiet: null }).action(async (name, urls, flags) =>
    (await schedules()).add(name, urls, flags),
  );

  remote(schedule, 'list', 'list the recurring audits, with their next runs')
    .option('--json', 'print JSON')
    .action(async (flags) => (await schedules()).list(flags));

  remote(schedule, 'remove <name>', 'remove a recurring audit; its reports stay').action(async (name, flags) =>
    (await schedules()).remove(name, flags),
  );
}

function remote(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).addOption(stackOption().makeOptionMandatory());
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}
