import { createPrivateKey, sign } from 'node:crypto';

/** A request as QQ posts it. Its key's seed is the secret, repeated to 32 bytes. */
export function signedForQq(appSecret: string, body: string, ageSeconds = 0) {
  const seed = Buffer.alloc(32, appSecret).toString('hex');
  const der = Buffer.from(`302e020100300506032b657004220420${seed}`, 'hex');
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
  const signature = sign(null, Buffer.from(timestamp + body), key).toString('hex');
  const headers = { 'x-signature-timestamp': timestamp, 'x-signature-ed25519': signature };
  return { headers, body: Buffer.from(body) };
}
