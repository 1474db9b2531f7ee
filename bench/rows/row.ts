import type { Tool } from '../tools.ts';

interface RowOptions {
  peers: Tool[];
  /** Left out, each row has its own default. */
  runs: number | undefined;
  /** Multiplies the number of URLs of a generated site. */
  size: number;
}

/** One piece of work to measure. It gives its results as Markdown. */
export type Row = (options: RowOptions) => Promise<string>;
