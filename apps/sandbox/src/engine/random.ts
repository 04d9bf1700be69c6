import { createHash } from 'node:crypto';

// The letters that Kubernetes puts in generated names, which cannot spell a word.
const NAME_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

export function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

export function uuidFrom(text: string): string {
  const hex = digest(text).toString('hex', 0, 15);
  return hex.replace(/(.{8})(.{4})(.{3})(.{3})(.{12})/, '$1-$2-4$3-a$4-$5');
}

/** The same seed gives the same sequence. */
export class Random {
  readonly #seed: string;
  #drawn = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + (digest(`${this.#seed}/${this.#drawn++}`).readUInt32BE() % (most - least + 1));
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item {
    return items[this.between(0, items.length - 1)] ?? items[0];
  }

  letters(count: number): string {
    return Array.from(
      { length: count },
      () => NAME_LETTERS[this.between(0, NAME_LETTERS.length - 1)],
    ).join('');
  }
}
