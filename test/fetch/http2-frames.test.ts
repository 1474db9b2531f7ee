import { expect, test } from 'vitest';
import { FrameWatcher } from '../../shared/fetch/connections/http2-frames.ts';

const [DATA, HEADERS, RESET, PING] = [0, 1, 3, 6];
const [END_STREAM, PADDED] = [0x1, 0x8];

function frame(type, flags, stream, payload = '') {
  return Buffer.concat([Buffer.of(0, 0, payload.length, type, flags, 0, 0, 0, stream), Buffer.from(payload)]);
}

const CONNECTION = Buffer.concat([
  frame(HEADERS, 0, 1, 'head'),
  frame(DATA, 0, 1, 'net'),
  frame(DATA, 0, 3, 'half'),
  // Its flag for an answer is the bit that ends a stream elsewhere.
  frame(PING, 1, 0, '12345678'),
  frame(DATA, PADDED | END_STREAM, 1, '\x02fish\0\0'),
  frame(RESET, 0, 3, '\0\0\0\0'),
  frame(DATA, 0, 5, 'ab'),
  frame(HEADERS, END_STREAM, 5, 'trailers'),
  frame(DATA, END_STREAM, 9, 'unwatched'),
  frame(DATA, END_STREAM, 7),
]);

test('each whole body has its length, and a reset one has none, however the bytes are cut', () => {
  for (let size = 1; size <= CONNECTION.length; size++) {
    const [watcher, lengths] = [new FrameWatcher(), []];
    for (const id of [1, 3, 5, 7]) watcher.watch(id, (bytes) => lengths.push(`${id}: ${bytes}`));
    for (let at = 0; at < CONNECTION.length; at += size) watcher.take(CONNECTION.subarray(at, at + size));
    expect(lengths).toEqual(['1: 7', '5: 2', '7: 0']);
  }
});
