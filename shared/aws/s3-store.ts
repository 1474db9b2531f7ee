import { randomUUID } from 'node:crypto';
import { extname } from 'node:path/posix';
import {
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectsCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  UploadPartCopyCommand,
} from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import pMap from 'p-map';
import type { SharedStore } from '../service/ports.ts';
import { isPageKey } from '../service/store-layout.ts';
import { isNamed, nullOn, PartlyFailed, retrying } from './service-errors.ts';
import { PAGES_TAG } from './stack-deployment.ts';

const CALLS_AT_ONCE = 8;
const KEYS_A_CALL = 1000;
const LARGEST_COPY = 2 ** 30;
const LINK_SECONDS = 3600;

const CONTENT_TYPES: Record<string, string> = {
  '.csv': 'text/csv; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.json': 'application/json',
  '.jsonl': 'application/x-ndjson',
  '.txt': 'text/plain; charset=utf-8',
  '.xml': 'application/xml',
};

type ObjectAddress = { Bucket: string; Key: string };
type CopyPart = { CopySource: string; CopySourceRange?: string };

export class S3Store implements SharedStore {
  private signer?: S3Client;

  constructor(
    private readonly s3: S3Client,
    readonly bucket: string,
  ) {}

  async read(key: string, range?: { start: number; end: number }): Promise<Buffer | null> {
    // HTTP has no empty range, and S3 answers a malformed one with the whole object.
    if (range && range.end <= range.start) return (await this.size(key)) === null ? null : Buffer.alloc(0);
    const request = { ...this.at(key), Range: range && `bytes=${range.start}-${range.end - 1}` };
    try {
      const { Body } = await this.s3.send(new GetObjectCommand(request));
      const bytes = (await Body?.transformToByteArray()) ?? new Uint8Array();
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    } catch (error) {
      if (isNamed(error, 'NoSuchKey')) return null;
      if (isNamed(error, 'InvalidRange')) return Buffer.alloc(0);
      throw error;
    }
  }

  async write(key: string, body: Uint8Array): Promise<void> {
    await this.s3.send(new PutObjectCommand({ ...this.described(key), Body: body }));
  }

  async create(key: string, body: Uint8Array): Promise<boolean> {
    const writer = randomUUID();
    const request = { ...this.described(key), Body: body, IfNoneMatch: '*', Metadata: { writer } };
    const put = retrying(
      () => this.s3.send(new PutObjectCommand(request)),
      (error) => isNamed(error, 'ConditionalRequestConflict'),
    );
    if (await nullOn(put, 'PreconditionFailed')) return true;
    // If the reply to a good write was lost, the SDK's retry finds the key taken by that very write.
    const winner = await nullOn(this.s3.send(new HeadObjectCommand(this.at(key))), 'NotFound');
    return winner?.Metadata?.writer === writer;
  }

  /**
   * Copies inside S3, so no byte passes through the function. A single piece is copied as a part too: that takes only
   * `s3:GetObject` and `s3:PutObject`, where CopyObject also deals with tags and annotations, and wants their actions.
   */
  async join(key: string, pieces: string[]): Promise<void> {
    const parts = (await pMap(pieces, (piece) => this.partsOf(piece), { concurrency: CALLS_AT_ONCE })).flat();
    if (parts.length === 0) return this.write(key, new Uint8Array());
    // The bucket's life cycle aborts an upload that a fault leaves unfinished.
    const { UploadId } = await this.s3.send(new CreateMultipartUploadCommand(this.described(key)));
    const upload = { ...this.at(key), UploadId };
    const copy = async (part: CopyPart, index: number): Promise<{ PartNumber: number; ETag?: string }> => {
      const PartNumber = index + 1;
      const { CopyPartResult } = await this.s3.send(new UploadPartCopyCommand({ ...upload, ...part, PartNumber }));
      return { PartNumber, ETag: CopyPartResult?.ETag };
    };
    const Parts = await pMap(parts, copy, { concurrency: CALLS_AT_ONCE });
    await this.s3.send(new CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } }));
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    const pages = paginateListObjectsV2({ client: this.s3 }, { Bucket: this.bucket, Prefix: prefix });
    for await (const { Contents = [] } of pages) keys.push(...Contents.flatMap(({ Key }) => Key ?? []));
    return keys;
  }

  async listPage(prefix: string, limit: number, after?: string): Promise<{ keys: string[]; more: boolean }> {
    const request = { Bucket: this.bucket, Prefix: prefix, MaxKeys: limit, StartAfter: after };
    const { Contents = [], IsTruncated = false } = await this.s3.send(new ListObjectsV2Command(request));
    return { keys: Contents.flatMap(({ Key }) => Key ?? []), more: IsTruncated };
  }

  async namesIn(prefix: string): Promise<string[]> {
    const request = { Bucket: this.bucket, Prefix: prefix, Delimiter: '/' };
    const { Contents = [] } = await this.s3.send(new ListObjectsV2Command(request));
    return Contents.flatMap(({ Key }) => Key?.slice(prefix.length) ?? []);
  }

  async remove(keys: string[]): Promise<void> {
    for (let start = 0; start < keys.length; start += KEYS_A_CALL) {
      let left: { Key: string | undefined }[] = keys.slice(start, start + KEYS_A_CALL).map((Key) => ({ Key }));
      const removeLeft = async (): Promise<void> => {
        const { Errors = [] } = await this.s3.send(
          new DeleteObjectsCommand({ Bucket: this.bucket, Delete: { Objects: left, Quiet: true } }),
        );
        left = Errors.map(({ Key }) => ({ Key }));
        if (left.length > 0) throw new PartlyFailed(`S3 kept ${left.length} objects: ${Errors[0]?.Code}`);
      };
      await retrying(removeLeft, (error) => error instanceof PartlyFailed);
    }
  }

  addressOf(key: string): string {
    return `s3://${this.bucket}/${key}`;
  }

  /** It dies with the signer's credentials. */
  link(key: string): Promise<string> {
    return getSignedUrl(this.signer ?? this.s3, new GetObjectCommand(this.at(key)), { expiresIn: LINK_SECONDS });
  }

  /** From now on, links name S3 by this address. The signature covers it, so no caller could change it. */
  linkThrough(endpoint: string): void {
    this.signer = new S3Client({ endpoint, forcePathStyle: true });
  }

  /** A large piece is cut evenly, so that no part falls under S3's least size. */
  private async partsOf(piece: string): Promise<CopyPart[]> {
    const size = await this.size(piece);
    if (size === null) throw new Error(`There is no object ${piece} to join`);
    const CopySource = `${this.bucket}/${piece.split('/').map(encodeURIComponent).join('/')}`;
    const length = Math.ceil(size / LARGEST_COPY);
    if (length === 1) return [{ CopySource }];
    const edge = (index: number): number => Math.floor((size * index) / length);
    return Array.from({ length }, (_, at) => ({
      CopySource,
      CopySourceRange: `bytes=${edge(at)}-${edge(at + 1) - 1}`,
    }));
  }

  private async size(key: string): Promise<number | null> {
    const head = await nullOn(this.s3.send(new HeadObjectCommand(this.at(key))), 'NotFound');
    return head?.ContentLength ?? null;
  }

  private at(key: string): ObjectAddress {
    return { Bucket: this.bucket, Key: key };
  }

  private described(key: string): ObjectAddress & { ContentType: string; Tagging: string | undefined } {
    return {
      ...this.at(key),
      ContentType: CONTENT_TYPES[extname(key)] ?? 'application/octet-stream',
      Tagging: isPageKey(key) ? `${PAGES_TAG.key}=${PAGES_TAG.value}` : undefined,
    };
  }
}
