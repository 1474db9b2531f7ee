import { fstatSync, writeFileSync } from 'node:fs';

/** A reader such as `head` has had enough. */
const READER_LEFT = ['EPIPE', 'ECONNRESET', 'EOF'];

/** If standard output can't be written, the command says why and exits with 2, whatever it found. */
export function watchOutput(): void {
  const { stdout, stderr } = process;
  let failure: Error | undefined;
  stderr.on('error', () => {});
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (!READER_LEFT.includes(error.code ?? '')) failure ??= error;
  });
  process.on('exit', () => {
    if (!failure) return;
    stderr.write(`sitecensus: Standard output could not be written: ${failure.message}.\n`);
    process.exitCode = 2;
  });
  if (!fstatSync(stdout.fd).isFile()) return;
  // Node.js takes a short write to a file for a whole one, and that is what a disk gives as it fills up.
  stdout._write = (chunk: Buffer, _, done) => {
    try {
      writeFileSync(stdout.fd, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}
