import type { KubeClient, KubeObject } from '@rollcall/kube';
import type { EditRequest, ObjectDocument, ObjectRow, Preview, Saved } from '@rollcall/model';
import { parseDocument } from 'yaml';
import { read } from './kube.ts';
import type { Answer, Api } from './rollcall.ts';

export interface OpenEditor {
  row: ObjectRow;
  base: string;
  /** The text with one dotted field changed. */
  with(path: string, value: unknown): string;
  preview(yaml: string, more?: Partial<EditRequest>): Promise<Preview>;
  save(yaml: string, more?: Partial<EditRequest>): Promise<Answer<Saved>>;
  /** The object as the API server holds it. */
  live(): Promise<KubeObject>;
}

export async function openEditor(
  api: Api,
  client: KubeClient,
  kind: string,
  name: string,
): Promise<OpenEditor> {
  const row = await api.object(kind, name);
  const { yaml: base } = await api.get<ObjectDocument>(`/objects/${row.id}`);
  return {
    row,
    base,
    with(path, value) {
      const document = parseDocument(base, { version: '1.1' });
      document.setIn(path.split('.'), value);
      return String(document);
    },
    preview: async (yaml, more) =>
      (await api.send<Preview>('POST', `/objects/${row.id}/preview`, { base, yaml, ...more })).body,
    save: (yaml, more) => api.send('PUT', `/objects/${row.id}`, { base, yaml, ...more }),
    live: () => read(client, row),
  };
}
