import { CreateKeyCommand, KMSClient } from '@aws-sdk/client-kms';
import { describe, expect, test } from 'vitest';
import { SecretBox } from '../../shared/aws/secret-box.ts';
import { clientOf, endpoint } from './resources.ts';

const SITE = ['https://a.example/'];
const secrets = { headers: { cookie: 'hunter2'.repeat(1000) }, logins: { 'https://a.example': 'Basic eDp5' } };

async function newBox() {
  const kms = clientOf(KMSClient);
  return new SecretBox(kms, (await kms.send(new CreateKeyCommand({}))).KeyMetadata.Arn);
}

describe.skipIf(!endpoint)('SecretBox', () => {
  test('seals more than KMS itself takes, and shows none of it', async () => {
    const box = await newBox();
    const sealed = await box.seal(secrets, SITE);
    const fields = String(sealed).split('.');
    expect(fields.map((field) => Buffer.from(field, 'base64')).join()).not.toContain('hunter2');
    expect(await box.open(sealed, SITE)).toEqual(secrets);
  });

  test('does not open for another site, or once it is changed', async () => {
    const box = await newBox();
    const sealed = await box.seal(secrets, SITE);
    await expect(box.open(sealed, ['https://b.example/'])).rejects.toThrow();
    await expect(box.open(sealed.subarray(0, -8), SITE)).rejects.toThrow();
  });
});
