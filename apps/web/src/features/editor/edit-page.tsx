import type { ObjectDocument } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { get } from '../../shared/api/request.ts';
import { trailTo } from '../../shared/fleet/trail.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { Blank, Loading, RequestFailure } from '../../shared/ui/notice.tsx';
import { Page } from '../../shared/ui/page.tsx';
import { EditSession } from './edit-session.tsx';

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
        <Blank title="This object cannot be edited" icon={Lock}>
          {data.readOnlyReason}
        </Blank>
      )}
      {!data &&
        (error ? (
          <RequestFailure what="this object" error={error} retry={refetch} />
        ) : (
          <Loading what="this object" />
        ))}
    </Page>
  );
}
