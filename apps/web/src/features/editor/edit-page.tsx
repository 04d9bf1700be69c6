import type { ObjectDocument } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { get } from '../../shared/api/request.ts';
import { trailTo } from '../../shared/fleet/trail.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { Loading, Notice, RequestFailure } from '../../shared/ui/notice.tsx';
import { Page, PageHeading } from '../../shared/ui/page.tsx';
import { YamlView } from '../../shared/ui/yaml-view.tsx';
import { EditSession } from './edit-session.tsx';
import { StrandedDraft } from './stranded-draft.tsx';

export function EditPage(): ReactNode {
  const { id } = useParams({ from: '/objects/$id/edit' });
  // Under a key of its own, so that it is read afresh when the editor opens and never again.
  const { data, error, refetch } = useQuery({
    queryKey: ['object-to-edit', id],
    queryFn: ({ signal }) => get<ObjectDocument>(['objects', id], signal),
  });
  const trail = trailTo(useTopic('fleet'), data);
  trail.push({ label: data?.kind ?? 'Object', link: { to: '/objects/$id', params: { id } } });
  const editable = data?.readOnlyReason === null;
  return (
    <Page title="Edit" trail={trail} fill={editable}>
      {editable && <EditSession opened={data} />}
      {data && !editable && (
        <>
          <PageHeading title={data.name} note={data.kind} />
          <Notice tone="unknown" title="Read-only">
            {data.readOnlyReason}
          </Notice>
          <StrandedDraft id={id} />
          <YamlView title="Object" yaml={data.yaml} />
        </>
      )}
      {!data &&
        (error ? (
          <>
            <RequestFailure what="this object" error={error} retry={refetch} />
            <StrandedDraft id={id} />
          </>
        ) : (
          <Loading what="this object" />
        ))}
    </Page>
  );
}
