import { Column } from './column.ts';

export class MinHeap {
  private readonly keys = new Column(Float64Array);

  peek(): number | null {
    return this.keys.length > 0 ? this.keys.get(0) : null;
  }

  push(key: number): void {
    const { keys } = this;
    let place = keys.length;
    while (place > 0 && keys.get((place - 1) >> 1) > key) {
      keys.set(place, keys.get((place - 1) >> 1));
      place = (place - 1) >> 1;
    }
    keys.set(place, key);
  }

  /** Removes the least key, and gives it. The heap must not be empty. */
  pop(): number {
    const { keys } = this;
    const [least, key] = [keys.get(0), keys.get(--keys.length)];
    if (keys.length === 0) return least;
    let place = 0;
    for (let child = 1; child < keys.length; child = 2 * place + 1) {
      if (child + 1 < keys.length && keys.get(child + 1) < keys.get(child)) child++;
      if (keys.get(child) >= key) break;
      keys.set(place, keys.get(child));
      place = child;
    }
    keys.set(place, key);
    return least;
  }
}
