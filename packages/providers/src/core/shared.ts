// Tens of thousands of objects repeat the same few labels, types and conditions.

const MOST_CHARACTERS = 1_000_000;

const copies = new Map<string, unknown>();
let characters = 0;

/** One copy of any equal JSON, which must therefore never be changed. */
export function shared<Value>(value: Value): Value {
  const key = JSON.stringify(value);
  const known = copies.get(key);
  if (known !== undefined) return known as Value;
  characters += key.length;
  if (characters > MOST_CHARACTERS) {
    copies.clear();
    characters = key.length;
  }
  copies.set(key, value);
  return value;
}
