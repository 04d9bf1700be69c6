import type { EditProblem } from '@rollcall/model';
import { type FieldPath, isRecord, type JsonRecord } from '@rollcall/providers';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseAllDocuments,
  Parser,
  stringify,
  type Tags,
  visit,
} from 'yaml';

/** kubectl reads YAML 1.1, except that dates and base-60 numbers stay strings. */
export const KUBECTL_YAML = {
  version: '1.1',
  customTags: (tags: Tags): Tags =>
    tags.filter(
      (tag) => typeof tag === 'string' || (tag.format !== 'TIME' && !tag.tag.endsWith('timestamp')),
    ),
} as const;

export const TEXT_LIMITS = { characters: 512 * 1024, depth: 100, aliases: 100 };

export function printYaml(value: unknown): string {
  return stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false });
}

export interface YamlText {
  value: JsonRecord;
  /** The line of a field, or of the nearest parent that is there. */
  lineOf(path: FieldPath): number | null;
}

/** Reads one object, or says on which lines it cannot be read. */
export function parseYaml(text: string): YamlText | EditProblem[] {
  const lineCounter = new LineCounter();
  const problem = (message: string, offset = 0): EditProblem => ({
    stage: 'syntax',
    message,
    path: null,
    line: Math.max(lineCounter.linePos(offset).line, 1),
  });
  if (text.length > TEXT_LIMITS.characters)
    return [problem(`The text is longer than ${TEXT_LIMITS.characters / 1024} KiB.`)];
  const tooDeep = findTooDeep(text);
  if (tooDeep !== undefined) {
    return [
      {
        ...problem(`The text is nested more than ${TEXT_LIMITS.depth} levels deep.`),
        line: text.slice(0, tooDeep).split('\n').length,
      },
    ];
  }
  try {
    // The library's own check for duplicate keys takes quadratic time.
    const documents = parseAllDocuments(text, {
      ...KUBECTL_YAML,
      lineCounter,
      prettyErrors: false,
      logLevel: 'error',
      uniqueKeys: false,
    });
    const errors = documents.flatMap((one) => one.errors);
    if (errors.length > 0)
      return errors.slice(0, 10).map(({ message, pos }) => problem(message, pos[0]));
    const [document, extra] = documents.filter(
      ({ contents }) => !isScalar(contents) || contents.value !== null,
    );
    if (extra)
      return [
        problem('There is a second document here. Edit one object at a time.', extra.range[0]),
      ];
    const fault = document && findFault(document);
    if (fault) return [problem(fault.message, fault.offset)];
    const value: unknown = document?.toJS({ maxAliasCount: TEXT_LIMITS.aliases });
    if (!document || !isRecord(value))
      return [
        problem('The text must be one Kubernetes object, with apiVersion, kind and metadata.'),
      ];
    return {
      value: JSON.parse(JSON.stringify(value)) as JsonRecord,
      lineOf(path) {
        const offset = offsetOf(document, path);
        return offset === undefined ? null : lineCounter.linePos(offset).line;
      },
    };
  } catch (error) {
    const isEndless = error instanceof RangeError || error instanceof TypeError;
    return [problem(isEndless ? 'An alias holds itself.' : (error as Error).message)];
  }
}

function findTooDeep(text: string): number | undefined {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > TEXT_LIMITS.depth) return parser.offset;
  }
  return undefined;
}

function findFault(
  document: Document,
): { message: string; offset: number | undefined } | undefined {
  let fault: ReturnType<typeof findFault>;
  let aliases = 0;
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        const name = String(key.value);
        if (seen.has(name))
          fault ??= {
            message: `The key "${name}" is here twice. Keys must be unique.`,
            offset: key.range?.[0],
          };
        seen.add(name);
      }
    },
    Alias(_key, { range }) {
      if (++aliases > TEXT_LIMITS.aliases)
        fault ??= {
          message: `The text has more than ${TEXT_LIMITS.aliases} aliases.`,
          offset: range?.[0],
        };
    },
    Scalar(_key, { value, range }) {
      // It would be sent as null, which deletes the field.
      if (typeof value === 'number' && !Number.isFinite(value))
        fault ??= {
          message: 'JSON cannot hold this value. Put it in quotes if it is text.',
          offset: range?.[0],
        };
    },
  });
  return fault;
}

function offsetOf(document: Document, path: FieldPath): number | undefined {
  let node: unknown = document.contents;
  let offset: number | undefined;
  for (const segment of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(segment))
      : undefined;
    const marker = isSeq(node) ? node.items[Number(segment)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0];
    node = pair ? pair.value : marker;
  }
  return offset;
}
