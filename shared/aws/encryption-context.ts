import { createHash } from 'node:crypto';

/** CloudTrail logs the context, and a URL's query may be private. */
export function contextOf(startUrls: string[]): Record<string, string> {
  return { startUrls: createHash('sha256').update(startUrls.join('\n')).digest('hex') };
}
