import type { Progress } from '../shared/model/progress.ts';
import { grouped } from '../shared/report/wording.ts';

const TERMINAL_MS = 100;
const PLAIN_MS = 10_000;
const RATE_SPAN_MS = 5000;
const CLEAR_LINE = '\r\u001b[2K';

/** One line that redraws itself on a terminal, and a plain line now and then anywhere else. */
export class ProgressDisplay {
  private readonly isLive: boolean;
  private readonly timer: NodeJS.Timeout | undefined;
  private progress: Progress = { done: 0, queued: 0, dead: 0 };
  private task: string | undefined;
  private samples: { time: number; done: number }[] = [];

  constructor(
    private readonly stream: NodeJS.WriteStream,
    isQuiet = false,
  ) {
    this.isLive = !isQuiet && stream.isTTY && process.env.TERM !== 'dumb';
    if (!isQuiet) this.timer = setInterval(() => this.draw(), this.isLive ? TERMINAL_MS : PLAIN_MS).unref();
  }

  readonly update = (progress: Progress): void => {
    if (this.samples.length === 0) this.samples.push({ time: performance.now(), done: progress.done });
    this.progress = progress;
  };

  /** Shows this in place of a crawl's figures. */
  show(task: string): void {
    this.task = task;
  }

  say(message: string): void {
    this.stream.write(`${this.isLive ? CLEAR_LINE : ''}${message}\n`);
  }

  end(): void {
    clearInterval(this.timer);
    if (this.isLive) this.stream.write(CLEAR_LINE);
  }

  private draw(): void {
    const line = this.task ?? this.figures();
    this.stream.write(this.isLive ? CLEAR_LINE + line.slice(0, (this.stream.columns || 80) - 1) : `${line}\n`);
  }

  private figures(): string {
    const { done, queued, dead } = this.progress;
    const time = performance.now();
    while (time - (this.samples[1]?.time ?? time) > RATE_SPAN_MS) this.samples.shift();
    const [oldest = { time, done }] = this.samples;
    const rate = (1000 * (done - oldest.done)) / Math.max(1, time - oldest.time);
    if (this.samples.length > 0) this.samples.push({ time, done });

    return `${grouped(done)} done, ${grouped(queued)} queued, ${grouped(dead)} dead, ${rate.toFixed(rate < 10 ? 1 : 0)} a second`;
  }
}
