import type { EditProblem } from '@rollcall/model';
import { type FieldPath, isRecord, type JsonRecord } from '@rollcall/providers';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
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

const MOST_ALIASES = 100;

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
  try {
    const documents = parseAllDocuments(text, {
      ...KUBECTL_YAML,
      lineCounter,
      prettyErrors: false,
      logLevel: 'error',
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
    const unsendable = document && findUnsendable(document);
    if (unsendable !== undefined)
      return [problem('JSON cannot hold this value. Put it in quotes if it is text.', unsendable)];
    const value: unknown = document?.toJS({ maxAliasCount: MOST_ALIASES });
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
    return [
      problem(
        isEndless
          ? 'The text is nested too deeply, or an alias holds itself.'
          : (error as Error).message,
      ),
    ];
  }
}

// These would be sent as null, which deletes the field.
function findUnsendable(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(_key, { value, range }) {
      if (typeof value === 'number' && !Number.isFinite(value)) offset ??= range?.[0];
    },
  });
  return offset;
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
