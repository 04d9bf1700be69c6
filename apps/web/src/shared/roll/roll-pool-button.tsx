import type { Pool, RollPlan } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { send } from '../api/request.ts';
import { useCanWrite } from '../api/server-info.ts';
import { runningRolls } from '../fleet/roll-state.ts';
import { dotted, shortPoolName } from '../format/words.ts';
import { useTopic } from '../stream/use-topic.ts';
import { Dialog, DialogButtons } from '../ui/dialog.tsx';
import { Loading, RequestFailure } from '../ui/notice.tsx';
import { isRefused } from './consent.ts';
import { PlanForm } from './plan-form.tsx';

const REPLAN_MS = 5000;

function PlanDialog({ pool, onClose }: { pool: Pool; onClose: () => void }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ['roll-plan', pool.id],
    queryFn: ({ signal }) =>
      send<RollPlan>('POST', ['rolls', 'plan'], { poolIds: [pool.id] }, { signal }),
    // Many refusals pass by themselves, as when the pool is still settling after an edit.
    refetchInterval: ({ state }) => (state.data && isRefused(state.data) ? REPLAN_MS : false),
  });
  const close = (
    <button type="button" className="button" onClick={onClose}>
      Close
    </button>
  );
  return (
    <Dialog
      title={`Roll ${shortPoolName(pool)}`}
      note={dotted(pool.clusterName, pool.kind)}
      onClose={onClose}
    >
      {data ? (
        <PlanForm poolId={pool.id} plan={data} replan={refetch} close={close} />
      ) : (
        <>
          <div className="p-5">
            {error ? (
              <RequestFailure what="the plan" error={error} retry={refetch} />
            ) : (
              <Loading what="the plan" />
            )}
          </div>
          <DialogButtons>{close}</DialogButtons>
        </>
      )}
    </Dialog>
  );
}

export function RollPoolButton({ pool }: { pool: Pool }): ReactNode {
  const [open, setOpen] = useState(false);
  const canWrite = useCanWrite();
  const running = runningRolls(useTopic('fleet')?.rolls ?? []).get(pool.id);
  return (
    <>
      {running && (
        <Link to="/rolls/$id" params={{ id: running.rollId }} className="button button-filled">
          <RefreshCw size={14} /> View roll: {running.replaced} of {running.total}
        </Link>
      )}
      {!running && canWrite && (
        <button
          type="button"
          className={`button ${pool.rollRefusal ? '' : 'button-filled'}`}
          disabled={pool.rollRefusal !== null}
          title={pool.rollRefusal ?? undefined}
          onClick={() => setOpen(true)}
        >
          <RefreshCw size={14} /> Roll pool…
        </button>
      )}
      {open && <PlanDialog pool={pool} onClose={() => setOpen(false)} />}
    </>
  );
}
