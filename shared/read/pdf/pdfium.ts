import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import { UnreadDocument } from '../../model/document.ts';

/** A thread's own limit does not cover WebAssembly, and PDFium sets none on what a stream unpacks to. */
const MOST_MEMORY = 400_000_000;
/** WebAssembly gives no memory back, so an instance that grew past this is not used again. */
const MOST_KEPT_MEMORY = 100_000_000;

/** The part of the global that Node.js has, and its types leave to the DOM's. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => object;
};
/** No part of its API, which is why package.json pins its version. */
type Imports = { env: { emscripten_resize_heap(bytes: number): boolean } };

let compiled: object | undefined;
let idle: Pdfium | undefined;

/** A Lambda function has no node_modules, so there the file stands beside the bundle. */
function compile(): object {
  const beside = new URL('pdfium.wasm', import.meta.url);
  const file = existsSync(beside) ? beside : createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm');
  return new WebAssembly.Module(readFileSync(file));
}

/** One instance of PDFium, with its memory. */
export class Pdfium {
  api!: WrappedPdfiumModule;
  private isOutOfMemory = false;

  /** Lends an instance. One that failed may be in any state, and is dropped. */
  static async use<Result>(work: (pdfium: Pdfium) => Result): Promise<Result> {
    const waiting = idle;
    idle = undefined;
    const pdfium = waiting ?? (await new Pdfium().start());
    try {
      const result = work(pdfium);
      if (!pdfium.isOutOfMemory) {
        if (pdfium.heap.length <= MOST_KEPT_MEMORY) idle = pdfium;
        return result;
      }
    } catch (error) {
      if (error instanceof UnreadDocument) throw error;
      // PDFium stops at once where one of its own checks fails.
      if (!pdfium.isOutOfMemory && (error as Error).name === 'RuntimeError')
        throw new UnreadDocument('document-damaged');
      // A stack that overflows is a `RangeError`.
      if (!pdfium.isOutOfMemory && !(error instanceof RangeError)) throw error;
    }
    throw new UnreadDocument('document-too-complex');
  }

  /** A new view each time, since growing the memory empties the old ones. */
  get heap(): Buffer {
    return Buffer.from((this.api.pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8.buffer);
  }

  withMemory<Result>(bytes: number, work: (pointer: number) => Result): Result {
    const { malloc, free } = this.api.pdfium.wasmExports;
    const pointer = malloc(bytes);
    if (pointer === 0) throw new RangeError('PDFium is out of memory');
    const result = work(pointer);
    free(pointer);
    return result;
  }

  /** A copy of what `fill` writes into a buffer of this size. */
  bytesFrom(size: number, fill: (pointer: number) => unknown): Buffer {
    return this.withMemory(size + 2, (pointer) => {
      this.heap.fill(0, pointer, pointer + size);
      fill(pointer);
      return Buffer.from(this.heap.subarray(pointer, pointer + size));
    });
  }

  private async start(): Promise<this> {
    compiled ??= compile();
    const module = compiled;
    const instantiateWasm = (imports: Imports, receive: (instance: object) => object): object => {
      const resize = imports.env.emscripten_resize_heap;
      imports.env.emscripten_resize_heap = (bytes) => {
        this.isOutOfMemory ||= bytes >>> 0 > MOST_MEMORY;
        return !this.isOutOfMemory && resize(bytes);
      };
      return receive(new WebAssembly.Instance(module, imports));
    };
    const silence = (): void => {};
    this.api = await init({ instantiateWasm, print: silence, printErr: silence } as Parameters<typeof init>[0]);
    this.api.PDFiumExt_Init();
    return this;
  }
}
