import type { EditRequest, ObjectDocument } from '@rollcall/model';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { JSONSchema } from 'monaco-yaml';
import { type ReactNode, useEffect, useState } from 'react';
import { get, problemOf, send } from '../../shared/api/request.ts';
import { dotted, qualifiedName } from '../../shared/format/words.ts';
import { Segmented } from '../../shared/ui/controls.tsx';
import { Notice } from '../../shared/ui/notice.tsx';
import { PageHeading } from '../../shared/ui/page.tsx';
import { DiscardButton, LeaveGuard } from './draft-guards.tsx';
import { EditorPanes } from './editor-panes.tsx';
import { ImpactView } from './impact-view.tsx';
import { ReviewSteps } from './review-steps.tsx';
import { applyLabel, canApply } from './review.ts';
import { dryRunKey, useDryRun } from './use-dry-run.ts';
import { useWorkbench } from './use-workbench.ts';
import type { View } from './workbench.ts';

export function EditSession({ opened }: { opened: ObjectDocument }): ReactNode {
  const { id } = opened;
  // The base moves only when the user saves or discards, so nothing shifts under a draft.
  const [base, setBase] = useState(opened);
  const [view, setView] = useState<View>('editor');
  const queryClient = useQueryClient();
  const schema = useQuery({
    queryKey: ['schema', id],
    queryFn: ({ signal }) => get<{ schema: JSONSchema }>(['objects', id, 'schema'], signal),
  });
  const { editorHost, diffHost, workbench, text, schemaProblems } = useWorkbench(
    opened.yaml,
    schema.data?.schema,
  );
  const request = { base: base.yaml, yaml: text };
  const dryRun = useDryRun(id, request);
  const preview = dryRun.state === 'answered' ? dryRun.preview : undefined;

  const startFrom = (document: ObjectDocument): void => {
    setBase(document);
    workbench?.reset(document.yaml);
  };
  const save = useMutation({
    mutationFn: (edit: EditRequest) => send<ObjectDocument>('PUT', ['objects', id], edit),
    onSuccess: startFrom,
    onError: () => queryClient.invalidateQueries({ queryKey: dryRunKey(id) }),
  });
  const discard = useMutation({
    mutationFn: () => get<ObjectDocument>(['objects', id]),
    onMutate: () => save.reset(),
    onSuccess: startFrom,
  });
  const busy = save.isPending || discard.isPending;
  const dirty = dryRun.state !== 'unchanged';

  useEffect(() => workbench?.setLocked(busy), [workbench, busy]);
  useEffect(() => workbench?.markServerProblems(preview?.problems ?? []), [workbench, preview]);
  useEffect(() => {
    if (view === 'diff') workbench?.showFirstChange();
  }, [workbench, view]);

  return (
    <>
      <div className="border-b px-4 py-3 md:px-6">
        <PageHeading title={`Edit ${base.name}`} note={dotted(base.kind, qualifiedName(base))}>
          <Segmented label="View" options={['editor', 'diff']} value={view} onChange={setView} />
          <DiscardButton disabled={!dirty || busy} discard={discard.mutate} />
        </PageHeading>
      </div>
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <EditorPanes
          view={view}
          resourceVersion={base.resourceVersion}
          masked={base.yaml.includes('<masked:')}
          editorHost={editorHost}
          diffHost={diffHost}
        />
        <section
          aria-label="Review"
          className="flex shrink-0 flex-col max-lg:border-t lg:w-97 lg:border-l"
        >
          <div className="min-h-0 flex-1 overflow-y-auto">
            <ReviewSteps
              schema={schema}
              schemaProblems={schemaProblems}
              dryRun={dryRun}
              goTo={(line) => workbench?.goToLine(view, line)}
            />
            {preview && <ImpactView preview={preview} />}
          </div>
          <div className="flex flex-col gap-3 border-t px-5 py-4">
            {save.isSuccess && !dirty && (
              <Notice tone="healthy" title="Applied">
                The editor now shows the saved object.
              </Notice>
            )}
            {save.error && save.variables.yaml === text && (
              <Notice tone="failed" title="The save failed">
                {problemOf(save.error).problems?.[0]?.message ?? save.error.message} Your draft is
                kept.
              </Notice>
            )}
            {discard.error && (
              <Notice tone="failed" title="Could not read the object again">
                {discard.error.message} Your draft is kept.
              </Notice>
            )}
            <button
              type="button"
              className="button button-filled"
              disabled={busy || !canApply(dryRun)}
              onClick={() => save.mutate(request)}
            >
              {save.isPending ? 'Applying…' : applyLabel(dryRun)}
            </button>
          </div>
        </section>
      </div>
      <LeaveGuard dirty={dirty} />
    </>
  );
}
