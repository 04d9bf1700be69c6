const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

// A parser's own message quotes the text, which may hold a secret.
function parse(pieces: Buffer[]): unknown {
  try {
    return JSON.parse(Buffer.concat(pieces).toString());
  } catch {
    throw new Error('The API server sent broken or incomplete JSON.');
  }
}

/** The events of a watch, one per line. A stream that ends inside an event throws. */
export async function* readEvents(chunks: AsyncIterable<Buffer>): AsyncGenerator {
  let pieces: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (end > start || pieces.length > 0) yield parse([...pieces, chunk.subarray(start, end)]);
      pieces = [];
      start = end + 1;
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start));
  }
  if (pieces.length > 0) yield parse(pieces);
}

/**
 * Hands over each element of a list's `items` as it arrives, so that a large list is never held
 * whole. Returns the rest of the document, with a 0 in place of each item.
 */
export async function readList(
  chunks: AsyncIterable<Buffer>,
  onItem: (item: unknown) => void,
): Promise<unknown> {
  const envelope: Buffer[] = [];
  let item: Buffer[] = [];
  let depth = 0;
  let inItems = false;
  let inString = false;
  let escaped = false;
  for await (const chunk of chunks) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (escaped) escaped = false;
      else if (inString) {
        if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        depth++;
        // `items` is the only array at the top of a list.
        if (depth === 2) inItems = byte === OPEN_BRACKET;
        if (depth === 3 && inItems) {
          envelope.push(Buffer.from(`${chunk.toString('latin1', start, at)}0`, 'latin1'));
          start = at;
        }
      } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
        if (depth === 3 && inItems) {
          onItem(parse([...item, chunk.subarray(start, at + 1)]));
          item = [];
          start = at + 1;
        }
        depth--;
      }
    }
    if (depth >= 3 && inItems) item.push(chunk.subarray(start));
    else envelope.push(Buffer.from(chunk.subarray(start)));
  }
  return parse(envelope);
}
