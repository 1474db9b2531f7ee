import type { Writer } from './writer.ts';

export const deadList: Writer = { file: 'deadlink.txt', deadUrls: (urls) => urls.map((url) => `${url}\n`).join('') };
