import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { CensusError } from '../shared/model/census-error.ts';
import { findSecretParams, redactor } from '../shared/url/secret-params.ts';

// A slip on the command line can put a secret anywhere, so no message repeats what may be one.

const HEADER_HINT = "Write a header as --header 'Name: value', with the quotes.";
const ACCOUNT_HINT = 'Set SITECENSUS_USER and SITECENSUS_PASSWORD, and give --login.';
const CUT_SHORT = /^[^:]*:\s*(bearer|basic|token|digest|negotiate|api-?key)?\s*$/i;
const LIKE_AN_ADDRESS = /^(https?:\/\/|localhost\b|\[|[^\s=/]+[.:][^\s=/]+(\/|\?|$))/i;
const HEADER_LINE = /^(?:--?[a-z-]+=)?[\w-]+:\s*(?![/\\\d])(\S.*)$/is;

/** Without quotes, the rest of a header would be taken for start URLs, and sent to a name server. */
export function refuseSplitHeaders(command: Command, argv: string[]): void {
  const values = Object.values(command.opts()).flat();
  if (values.some((value) => /^(--header(=|$)|-H[\w-]+:)/.test(String(value))))
    throw new CensusError('The option before --header needs a value.');
  // Its URL would be taken for a start URL, and stand in the report.
  if (values.some((value) => /^--notify(=|$)/.test(String(value))))
    throw new CensusError('The option before --notify needs a value.');

  const { args, registeredArguments } = command;
  const spare = args.length > registeredArguments.length ? args.slice(registeredArguments[0]?.required ? 1 : 0) : [];
  const words = argv.flatMap((word) => (word.startsWith('--header=') ? ['--header', word.slice(9)] : word));
  for (const [index, word] of words.entries()) {
    const [header = '', next] = words.slice(index + 1);
    if (word !== '--header' || next === undefined || !args.includes(next)) continue;
    if (CUT_SHORT.test(header) || (spare.includes(next) && !LIKE_AN_ADDRESS.test(next) && !existsSync(next)))
      throw new CensusError(`What follows --header looks like the rest of its value. ${HEADER_HINT}`);
  }
}

/** One of Commander's errors, without what the user typed beyond the name of an option or a command. */
export function withoutTypedValues(message: string): string {
  return message
    .replace(/(unknown option ')(--[a-z-]{0,24}|-.).*'/s, "$1$2'")
    .replace(/unknown option '-H'/, `$&. ${HEADER_HINT}`)
    .replace(/unknown option '--(user|username|password)'.*/s, (said) => `${said.split('\n')[0]}. ${ACCOUNT_HINT}\n`)
    .replace(/(unknown command)(?! '[a-z-]{1,12}'\n) '.*'/s, '$1')
    .replace(/ (?:argument|value) '.*'( from env '\w+')? is invalid/s, ' has a value$1 that is invalid');
}

/** A header or a URL that was given as a path or the like would come back in the message about it. */
export function withoutSecrets(message: string, argv: string[]): string {
  const values = argv.flatMap((word) => HEADER_LINE.exec(word)?.[1] ?? /\/\/[^/:]*:([^/]+)@/.exec(word)?.[1] ?? []);
  const hidden = values.reduce(
    (text, value) => text.replaceAll(`:${value}`, ':***').replaceAll(`: ${value}`, ': ***'),
    message,
  );
  return redactor(findSecretParams(argv))(hidden);
}
