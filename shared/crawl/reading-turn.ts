/** More bodies than this never wait, which bounds their memory and what a kill loses. */
const MOST_WAITING = 32;

const waiting: (() => void)[] = [];

function callNext(): void {
  for (const resume of waiting.splice(0, Math.max(1, waiting.length - MOST_WAITING))) resume();
  if (waiting.length > 0) setImmediate(callNext);
}

/** Lets pages be read one to a turn of the event loop, so that no connection stands idle while many are. */
export function readingTurn(): Promise<void> {
  return new Promise((resume) => {
    if (waiting.push(resume) === 1) setImmediate(callNext);
  });
}
