import { addArchiveCommands } from './archive-commands.ts';
import { addCheckCommand } from './check-command.ts';
import { addCrawlCommands } from './crawl-command.ts';
import { runProgram } from './program.ts';
import { addRemoteCommands } from './remote/commands.ts';
import { addRepairCommands } from './repair/commands.ts';
import { addServeCommand } from './serve-command.ts';

runProgram(
  addCrawlCommands,
  addCheckCommand,
  addArchiveCommands,
  addRepairCommands,
  addServeCommand,
  addRemoteCommands,
);
