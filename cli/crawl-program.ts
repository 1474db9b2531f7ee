import { addCheckCommand } from './check-command.ts';
import { addCrawlCommands } from './crawl-command.ts';
import { runProgram } from './program.ts';

runProgram(addCrawlCommands, addCheckCommand);
