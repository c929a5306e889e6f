import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { AppError } from '#libs/contracts';
import { InjectSettings } from '#libs/runtime';
import type { Settings } from '../settings.ts';

const CIPHER = 'aes-256-gcm';
const options = { authTagLength: 16 };

/** Encrypts secrets under ROOKERY_MASTER_KEY. Each opens only for the purpose that it was sealed for. */
@Injectable()
export class KeyVault {
  /** Starts every sealed value. It names the master key, and tells nothing about it. */
  readonly keyId: string;
  private readonly key: Buffer;

  constructor(@InjectSettings() settings: Settings) {
    const master = Buffer.from(settings.ROOKERY_MASTER_KEY, 'base64');
    const derive = (use: string, bytes: number) =>
      Buffer.from(hkdfSync('sha256', master, '', use, bytes));
    this.key = derive('encryption', 32);
    this.keyId = derive('key id', 6).toString('hex');
  }

  seal(secret: string, purpose: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.key, nonce, options).setAAD(Buffer.from(purpose));
    const encrypted = Buffer.concat([cipher.update(secret), cipher.final()]);
    const parts = [nonce, encrypted, cipher.getAuthTag()].map((part) => part.toString('base64url'));
    return [this.keyId, ...parts].join('.');
  }

  open(sealed: string, purpose: string): string {
    const [keyId, nonce = '', encrypted = '', tag = ''] = sealed.split('.');
    if (keyId !== this.keyId) {
      throw new AppError(
        'INVALID',
        "This model's key was saved under another ROOKERY_MASTER_KEY. Restore that setting, or enter the key again.",
      );
    }
    const decipher = createDecipheriv(CIPHER, this.key, Buffer.from(nonce, 'base64url'), options)
      .setAAD(Buffer.from(purpose))
      .setAuthTag(Buffer.from(tag, 'base64url'));
    return Buffer.concat([decipher.update(encrypted, 'base64url'), decipher.final()]).toString();
  }
}
