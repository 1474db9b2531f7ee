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

/** zlib's CRC is half of the text's hash, and the other half is made in the pass that sums its letters. */
export function sumTexts(text: string, title = '', links = ''): TextSums {
  const units = codeUnits(text);
  const sums = new Int32Array(2);
  addUp(units, sums);
  const linkHash = crc32(links) | 0;
  return { linkHash, hash: `${crc32(units)} ${sums[1]} ${hash32(`${linkHash} ${title}`)}`, letterSum: sums[0] ?? 0 };
}

function addUp(units: Uint16Array, sums: Int32Array): void {
  let letters = 0;
  let mixed = 0;
  for (let index = 0; index < units.length; index++) {
    const unit = units[index] as number;
    letters = (letters + (WEIGHTS[unit & 0xff] as number)) | 0;
    mixed = (((mixed << 5) | (mixed >>> 27)) + Math.imul(unit, 0x9e3779b1)) | 0;
  }
  sums[0] = letters;
  sums[1] = mixed;
}
