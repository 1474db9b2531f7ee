import type { LiveList } from './live-list.ts';

/** Paper has no buttons, so it gets what they would reveal. */
export function enablePrinting(lists: LiveList[]): void {
  let restores: (() => void)[] = [];
  window.addEventListener('beforeprint', () => {
    restores = [...lists.map((list) => list.unfoldForPrint()), ...restores];
  });
  window.addEventListener('afterprint', () => {
    for (const restore of restores.splice(0)) restore();
  });
}
