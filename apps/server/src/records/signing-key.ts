import { randomBytes } from 'node:crypto';
import { text } from '@rollcall/providers';
import { ProblemError } from '../problem.ts';
import { SECRETS, type StateNamespace } from './state-namespace.ts';

const SECRET_NAME = 'rollcall-signing-key';

/** The key that signs records and masks secrets. Until one is stored, this process uses its own. */
export class SigningKey {
  bytes: Buffer = randomBytes(32);
  isStored = false;
  readonly #namespace: StateNamespace;

  constructor(namespace: StateNamespace) {
    this.#namespace = namespace;
  }

  /** Takes up the stored key, if there is one. */
  async load(): Promise<void> {
    const secret = await this.#namespace.get(SECRETS, SECRET_NAME);
    this.isStored = secret !== undefined;
    if (!secret) return;
    const bytes = Buffer.from(text(secret, 'data.key') ?? '', 'base64');
    if (bytes.length < 32) {
      this.isStored = false;
      throw new ProblemError(
        502,
        `The Secret ${this.#namespace.name}/${SECRET_NAME} must hold a "key" of at least 32 bytes.`,
      );
    }
    this.bytes = bytes;
  }

  missing(): ProblemError {
    return new ProblemError(
      503,
      `The records cannot be verified, because the Secret ${this.#namespace.name}/${SECRET_NAME} is gone. Restore it. The next write would store a new key, and they would be ignored for good.`,
    );
  }

  /** Stores this process's key, unless there already is one. */
  async ensure(): Promise<void> {
    await this.load();
    if (this.isStored) return;
    const data = { key: this.bytes.toString('base64') };
    await this.#namespace.create(SECRETS, {
      metadata: { name: SECRET_NAME },
      immutable: true,
      data,
    });
    await this.load();
  }
}
