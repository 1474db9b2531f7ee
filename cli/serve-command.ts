import { type Command, InvalidArgumentError } from 'commander';

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('It must be from 0 to 65535.');
  return Number(text);
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description("open the console: all sites, their runs and each editor's problems, in a browser")
    .option('--port <n>', 'the port to listen on; 0 takes a free one', portNumber, 4848)
    .option('--host <host>', 'the name or address to listen on', '127.0.0.1')
    .option('--remote <api-url>', 'work on a deployed stack, in place of ./sitecensus-reports')
    .action(async (flags) => (await import('./serve-action.ts')).serve(flags));
}
