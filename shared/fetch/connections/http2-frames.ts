/** RFC 9113, 4.1, 6.1 and 6.2. */
const HEADER_BYTES = 9;
const TYPE = { data: 0, headers: 1 };
const FLAG = { endStream: 0x1, padded: 0x8 };

interface WatchedStream {
  bodyBytes: number;
  onLastFrame(bodyBytes: number): void;
}

/**
 * Follows the headers of the frames that a server sends, to learn how long each body is. Node.js ends a stream that
 * the server gave up without an error just as it ends a whole one.
 */
export class FrameWatcher {
  private readonly streams = new Map<number, WatchedStream>();
  /** The start of a frame, of which too little has come. */
  private start: Buffer | null = null;
  private bytesToSkip = 0;

  /** `onLastFrame` is called as the frame that ends the stream begins to arrive. Gives a function that stops watching. */
  watch(streamId: number, onLastFrame: (bodyBytes: number) => void): () => void {
    this.streams.set(streamId, { bodyBytes: 0, onLastFrame });
    return () => this.streams.delete(streamId);
  }

  /** Takes all bytes of the connection, in pieces of any size. */
  take(piece: Buffer): void {
    const bytes = this.start ? Buffer.concat([this.start, piece]) : piece;
    let at = this.bytesToSkip;
    while (at + HEADER_BYTES <= bytes.length) {
      const [length, type, flags] = [bytes.readUIntBE(at, 3), bytes.readUInt8(at + 3), bytes.readUInt8(at + 4)];
      const isPadded = type === TYPE.data && (flags & FLAG.padded) !== 0;
      if (isPadded && at + HEADER_BYTES === bytes.length) break;
      const stream = this.streams.get(bytes.readUInt32BE(at + 5) & 0x7fff_ffff);
      if (stream && type === TYPE.data)
        stream.bodyBytes += isPadded ? length - 1 - bytes.readUInt8(at + HEADER_BYTES) : length;
      if ((type === TYPE.data || type === TYPE.headers) && flags & FLAG.endStream)
        stream?.onLastFrame(stream.bodyBytes);
      at += HEADER_BYTES + length;
    }
    this.start = at < bytes.length ? bytes.subarray(at) : null;
    this.bytesToSkip = Math.max(0, at - bytes.length);
  }
}
