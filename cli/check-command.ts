import type { Command } from 'commander';
import { addRunFlags, runAudit } from './crawl-command.ts';
import { givenSettings } from './crawl-flags.ts';

/** These steer a crawl. */
const NOT_FOR_LISTS = ['maxDepth', 'order', 'focus', 'sitemap', 'documents', 'expect'];

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('check just the URLs of a list or CSV file; a second column says where each should end')
    .argument('<file>', 'the list, or - for standard input');
  const help = {
    baseUrl: "ask this site for the rows that are paths or name the first row's host",
    failOn: 'what gives exit 1, such as new,dead,wrong-target or none (default: dead,wrong-target)',
    render: 'read pages in a browser, for their fragments and words (default: never)',
    headers: "send 'Name: value' to the first row's origin (repeats)",
  };
  addRunFlags(command, { ...help, ...Object.fromEntries(NOT_FOR_LISTS.map((key) => [key, null])) }).action(
    async (file: string, flags) => {
      const input = await givenSettings(flags);
      // Standard input is read before Ctrl-C becomes a cancel, which only a run can obey.
      const { loadList } = await import('../shared/local/list-file.ts');
      const { tellAndThrow } = await import('../shared/local/with-news.ts');
      const list = await loadList(file).catch((error) =>
        tellAndThrow({ input, list: file }, { out: flags.out }, error),
      );
      return runAudit({ input, list }, flags);
    },
  );
}
