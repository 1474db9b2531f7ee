import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { CensusError } from '../../model/census-error.ts';
import type { Cloud } from '../../service/ports.ts';
import { DiskStore } from '../disk-store.ts';

const CIPHER = 'aes-256-gcm';
const KEY_FILE = 'console.key';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** It lies with the user's settings, so that a copy of the reports' folder holds nothing that opens the secrets in it. */
async function usersKey(): Promise<Buffer> {
  const { config } = envPaths('sitecensus', { suffix: '' });
  const store = new DiskStore(config);
  if (!(await store.read(KEY_FILE))) {
    await mkdir(config, { recursive: true });
    await chmod(config, 0o700);
    await store.create(KEY_FILE, randomBytes(32));
    await chmod(join(config, KEY_FILE), 0o600);
  }
  return (await store.read(KEY_FILE)) as Buffer;
}

/** Seals with a key of this user's, which is made when the first secret comes. */
export const keyBox: Cloud['secretBox'] = {
  async seal(secrets, startUrls) {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, await usersKey(), nonce).setAAD(Buffer.from(JSON.stringify(startUrls)));
    const text = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), text]);
  },

  async open(sealed, startUrls) {
    const key = await usersKey();
    try {
      const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
        .setAAD(Buffer.from(JSON.stringify(startUrls)))
        .setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      const text = Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
      return JSON.parse(String(text));
    } catch {
      throw new CensusError(
        "The saved log-in was sealed by another user or machine. Give it again in the site's settings.",
      );
    }
  },
};
