import { crc32 } from 'node:zlib';
import { hash32 } from '../tables/fingerprint-set.ts';
import { codeUnits } from './code-units.ts';

/** Its hashes are not made to withstand forgery. */
export interface TextSums {
  /** 32 bits, of the links alone. */
  linkHash: number;
  /** 64 bits, of all three texts. */
  hash: string;
  /** Depends on which letters the text has, not on their order, and not on white space or digits. */
  letterSum: number;
}

/** A random weight for each low byte, but none for white space and digits. */
const WEIGHTS = Int32Array.from({ length: 256 }, (_, byte) =>
  byte <= 0x20 || (byte >= 0x30 && byte <= 0x39) ? 0 : hash32(`weight of ${byte}`),
);

/** One pass makes the sum of the letters and two multiplicative hashes. */
export function sumTexts(text: string, title = '', links = ''): TextSums {
  let letterSum = 0;
  let high = 1;
  let low = 1;
  const units = codeUnits(text);
  for (let index = 0; index < units.length; index++) {
    const unit = units[index] as number;
    letterSum = (letterSum + (WEIGHTS[unit & 0xff] as number)) | 0;
    high = Math.imul(high ^ unit, 0x9e3779b1);
    low = (Math.imul(low, 0x85ebca77) + (high >>> 13)) | 0;
  }
  const linkHash = crc32(links) | 0;
  return { linkHash, hash: `${high} ${low} ${hash32(`${linkHash} ${title}`)}`, letterSum };
}
