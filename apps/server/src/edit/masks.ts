import { createHmac } from 'node:crypto';
import {
  type FieldPath,
  isSecretPath,
  type JsonRecord,
  type KindSpec,
  mapScalars,
  MASKED_PATTERN,
  maskSecrets,
  type Scalar,
} from '@rollcall/providers';

const SHORTEST_UNQUOTED = 8;

export interface Unmasked {
  value: JsonRecord;
  faults: { path: FieldPath; message: string }[];
}

/**
 * The secrets of one object. Each is shown as a keyed hash of its value, so it is found again
 * wherever its list item has moved to, and a change to it is seen without the value being known.
 */
export class Masks {
  readonly #kind: KindSpec;
  readonly #key: Buffer;
  readonly #objectId: string;
  /** By placeholder, with the fields that each was found in. */
  readonly #secrets = new Map<string, { value: Scalar; fields: Set<string> }>();

  constructor(kind: KindSpec, live: JsonRecord, key: Buffer, objectId: string) {
    this.#kind = kind;
    this.#key = key;
    this.#objectId = objectId;
    mapScalars(live, (value, path) => {
      if (!isSecretPath(kind, path)) return;
      const placeholder = this.#placeholder(value);
      const fields = this.#secrets.get(placeholder)?.fields ?? new Set<string>();
      this.#secrets.set(placeholder, { value, fields: fields.add(fieldOf(path)) });
    });
  }

  /** Values that are already placeholders stay as they are. */
  hide(value: JsonRecord): JsonRecord {
    return maskSecrets(this.#kind, value, (secret) =>
      isPlaceholder(secret) ? secret : this.#placeholder(secret),
    );
  }

  /** Puts the secrets back. One may move within its own field's lists, and nowhere else. */
  restore(masked: JsonRecord): Unmasked {
    const faults: Unmasked['faults'] = [];
    const value = mapScalars(masked, (scalar, path) => {
      if (!isPlaceholder(scalar)) return scalar;
      const secret = this.#secrets.get(scalar);
      if (secret?.fields.has(fieldOf(path))) return secret.value;
      const message = secret
        ? 'A masked value cannot be moved to another field. Type the value itself.'
        : 'This masked value matches no secret that the object holds now. Type the whole value, or open the object again.';
      faults.push({ path, message });
      return scalar;
    });
    return { value: value as JsonRecord, faults };
  }

  /** For upstream messages, which quote values, sometimes as JSON inside JSON. */
  scrub(message: string): string {
    const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
    const escapeAsGo = (text: string): string =>
      escape(text).replaceAll(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
    const spellings = [...this.#secrets.values()]
      .map(({ value }) => String(value))
      .filter((secret) => secret !== '')
      .flatMap((secret) =>
        secret.length < SHORTEST_UNQUOTED
          ? [`"${secret}"`, `\\"${secret}\\"`]
          : [secret, escape(secret), escapeAsGo(secret)].flatMap((one) => [one, escape(one)]),
      )
      .toSorted((a, b) => b.length - a.length);
    return spellings.reduce((text, spelling) => text.replaceAll(spelling, '<masked>'), message);
  }

  #placeholder(secret: Scalar): string {
    const hash = createHmac('sha256', this.#key).update(
      JSON.stringify(['mask', this.#objectId, secret]),
    );
    return `<masked:${hash.digest('hex').slice(0, 12)}>`;
  }
}

function isPlaceholder(value: Scalar): value is string {
  return typeof value === 'string' && MASKED_PATTERN.test(value);
}

function fieldOf(path: FieldPath): string {
  return JSON.stringify(path.map((segment) => (typeof segment === 'number' ? 0 : segment)));
}
