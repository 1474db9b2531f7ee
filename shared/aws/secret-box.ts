import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { DecryptCommand, GenerateDataKeyCommand, type KMSClient } from '@aws-sdk/client-kms';
import { contextOf } from './encryption-context.ts';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * Envelope encryption, since KMS itself takes only 4 KB. A sealed value opens only for the start URLs that it was
 * sealed for, so no mix-up can send one site's headers to another.
 */
export class SecretBox {
  constructor(
    private readonly kms: KMSClient,
    private readonly keyArn: string,
  ) {}

  async seal(secrets: object | string, startUrls: string[]): Promise<Buffer> {
    const { Plaintext, CiphertextBlob } = await this.kms.send(
      new GenerateDataKeyCommand({ KeyId: this.keyArn, KeySpec: 'AES_256', EncryptionContext: contextOf(startUrls) }),
    );
    if (!Plaintext || !CiphertextBlob) throw new Error('KMS gave no data key');
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, Plaintext, nonce, { authTagLength: TAG_BYTES });
    const text = Buffer.concat([cipher.update(JSON.stringify(secrets)), cipher.final()]);
    const fields = [CiphertextBlob, nonce, cipher.getAuthTag(), text];
    return Buffer.from(fields.map((field) => Buffer.from(field).toString('base64')).join('.'));
  }

  async open<Value>(sealed: Buffer, startUrls: string[]): Promise<Value> {
    const fields = sealed.toString().split('.');
    const [CiphertextBlob, nonce, tag, text] = fields.map((field) => Buffer.from(field, 'base64'));
    if (!nonce || !tag || !text) throw new Error('The sealed secrets are damaged');
    const { Plaintext } = await this.kms.send(
      new DecryptCommand({ KeyId: this.keyArn, CiphertextBlob, EncryptionContext: contextOf(startUrls) }),
    );
    if (!Plaintext) throw new Error('KMS gave no data key');
    const decipher = createDecipheriv(CIPHER, Plaintext, nonce, { authTagLength: TAG_BYTES }).setAuthTag(tag);
    return JSON.parse(Buffer.concat([decipher.update(text), decipher.final()]).toString());
  }
}
