import { createHash, hash } from 'node:crypto';
import { basename } from 'node:path/posix';
import { makeZip } from 'client-zip';
import { allUrlRows } from '../../format/read-rows.ts';
import type { StoredReport } from '../../format/report-format.ts';
import type { UrlRow } from '../../format/row-format.ts';
import { CensusError } from '../../model/census-error.ts';
import type { Folder } from '../../model/ports.ts';
import { VERSION } from '../../model/version.ts';
import { archiveNote } from '../../report/archive/archive-tally.ts';
import { STOPS } from '../../report/wording.ts';
import type { IndexRecord } from '../../storage/cdxj.ts';
import { Column } from '../../tables/column.ts';
import { FingerprintSet } from '../../tables/fingerprint-set.ts';
import { cdxjKeys, requireArchive } from '../archive-list.ts';
import { readInPieces, warcPath } from '../archived-files.ts';
import type { ExportJob } from './formats.ts';
import { BlockTable, indexBlocks } from './wacz-index.ts';

// WACZ 1.1.1: https://specs.webrecorder.net/wacz/1.1.1/

type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;
type Member = [path: string, pieces: Pieces];

/** What the index says of the pages and the WARC files. It is whole once the index is written. */
class Contents {
  /** Where each WARC file's last record ends. */
  readonly ends = new Map<string, number>();
  private readonly pages = new FingerprintSet();
  private readonly timestamps = new Column(Float64Array);

  readonly add = ({ url, mime, filename, offset, length }: IndexRecord, timestamp: string): void => {
    this.ends.set(warcPath(filename), Math.max(offset + length, this.ends.get(warcPath(filename)) ?? 0));
    if (mime.includes('html')) this.timestamps.set(this.pages.add(url), Number(timestamp));
  };

  /** When a page was stored, in ISO 8601. */
  timeOf(url: string): string | undefined {
    const timestamp = this.timestamps.get(this.pages.find(url));
    return timestamp ? String(timestamp).replace(/(....)(..)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:$6Z') : undefined;
  }
}

/** A small index is loaded whole. A larger one is in blocks, of which a replay reads only those that it needs. */
async function* indexMembers(folder: Folder, contents: Contents): AsyncGenerator<Member> {
  const keys = [...(await cdxjKeys(folder)), ...(await cdxjKeys(folder, 'files'))];
  const blocks = indexBlocks(folder, keys, contents.add);
  const [first, second] = [(await blocks.next()).value, (await blocks.next()).value];
  if (!second) return yield ['indexes/index.cdx', [Buffer.from(first.join(''), 'latin1')]];
  const table = new BlockTable('index.cdx.gz');
  async function* packed(): AsyncGenerator<Buffer> {
    yield* [table.pack(first), table.pack(second)];
    for await (const block of blocks) yield table.pack(block);
  }
  yield ['indexes/index.cdx.gz', packed()];
  yield ['indexes/index.idx', [Buffer.from(table.lines.join(''), 'latin1')]];
}

async function* warcPieces(folder: Folder, name: string, end: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const piece of readInPieces(folder, name)) {
    bytes += piece.length;
    yield piece;
  }
  if (bytes < end) throw new CensusError(`${name} is damaged: it is shorter than its index says.`);
}

const jsonLine = (value: object): string => `${JSON.stringify(value)}\n`;

/** The manifest is told of the first page, where a replay begins. */
async function* pageList(
  folder: Folder,
  contents: Contents,
  manifest: Record<string, unknown>,
): AsyncGenerator<Buffer> {
  yield Buffer.from(jsonLine({ format: 'json-pages-1.0', id: 'pages', title: 'All Pages' }));
  function lineOf({ url, title, kind, internal }: UrlRow): string {
    const ts = internal && kind === 'html' ? contents.timeOf(url) : undefined;
    if (!ts) return '';
    if (!manifest.mainPageUrl) Object.assign(manifest, { mainPageUrl: url, mainPageDate: ts, title: title || url });
    return jsonLine({ id: hash('sha256', url).slice(0, 24), url, ts, title: title || undefined });
  }
  for await (const rows of allUrlRows(folder)) yield Buffer.from(rows.map(lineOf).join(''));
}

/** Each member is taken whole before the next is asked for, so the manifest can come last, with their hashes. */
async function* members(folder: Folder, report: StoredReport): AsyncGenerator<Member> {
  const contents = new Contents();
  const resources: object[] = [];
  const manifest = {
    profile: 'data-package',
    wacz_version: '1.1.1',
    created: report.finishedAt,
    software: `sitecensus/${VERSION}`,
  };
  async function* measured(path: string, pieces: Pieces): AsyncGenerator<Buffer> {
    const sha256 = createHash('sha256');
    let bytes = 0;
    for await (const piece of pieces) {
      sha256.update(piece);
      bytes += piece.length;
      yield piece;
    }
    resources.push({ name: basename(path), path, hash: `sha256:${sha256.digest('hex')}`, bytes });
  }
  const listed = ([path, pieces]: Member): Member => [path, measured(path, pieces)];

  for await (const member of indexMembers(folder, contents)) yield listed(member);
  for (const name of [...contents.ends.keys()].sort())
    yield listed([`archive/${basename(name)}`, warcPieces(folder, name, contents.ends.get(name) ?? 0)]);
  yield listed(['pages/pages.jsonl', pageList(folder, contents, manifest)]);
  const text = JSON.stringify({ ...manifest, resources }, null, 2);
  yield ['datapackage.json', [Buffer.from(text)]];
  const digest = { path: 'datapackage.json', hash: `sha256:${hash('sha256', text)}` };
  yield ['datapackage-digest.json', [Buffer.from(JSON.stringify(digest, null, 2))]];
}

export async function writeWacz({ folder, report, name, save, note }: ExportJob): Promise<void> {
  await requireArchive(folder);
  async function* files(): AsyncGenerator<{ name: string; lastModified: string; input: AsyncIterable<Buffer> }> {
    for await (const [path, pieces] of members(folder, report))
      yield {
        name: path,
        lastModified: report.finishedAt,
        input: (async function* () {
          yield* pieces;
        })(),
      };
  }
  await save(name, makeZip(files()));
  if (report.stoppedBy) note(`${STOPS[report.stoppedBy]} The copy has only the pages that it reached.`);
  note(
    report.archive
      ? archiveNote(report.archive)
      : 'The crawl ran without --archive, so the copy has no pictures, scripts or redirects.',
  );
}
