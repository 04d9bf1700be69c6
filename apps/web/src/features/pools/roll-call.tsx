import type { Instance, PoolDetail } from '@rollcall/model';
import { ChevronDown } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { count, plural } from '../../shared/format/words.ts';
import { useSteadyOrder } from '../../shared/state/steady-order.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { Segmented } from '../../shared/ui/controls.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { Block } from '../../shared/ui/page.tsx';
import { usePages } from '../../shared/ui/pager.tsx';
import { describeAgreement, type FindingsByInstance, sortByAgreement } from './agreement.ts';
import { InstanceRow } from './instance-row.tsx';
import { RollCallHead } from './roll-call-head.tsx';
import { RowKeys } from './row-keys.tsx';
import { countPresent, type Field, type Side, sidesOf } from './sides.ts';

interface FoldedProps {
  instances: Instance[];
  sides: Side[];
  show: () => void;
}

function FoldedRow({ instances, sides, show }: FoldedProps): ReactNode {
  const inCommon = ({ read }: Field): string => {
    const [text, ...others] = new Set(instances.map((instance) => read(instance).text));
    return others.length > 0 ? 'Mixed' : (text ?? '?');
  };
  return (
    <tr className="h-10 text-muted">
      <th scope="row">
        <button
          type="button"
          onClick={show}
          className="flex items-center gap-2.5 rounded-xs font-medium text-ink"
        >
          <HealthIcon health="healthy" label={null} />
          {count(instances.length)} {instances.length === 1 ? 'agrees' : 'agree'}{' '}
          <span className="link flex items-center gap-0.5 text-caption">
            Show <ChevronDown size={13} />
          </span>
        </button>
      </th>
      {sides.map((side) => (
        <Fragment key={side.key}>
          <td className="truncate border-l pl-3">
            {side.witness.state !== 'not-applicable' &&
              plural(countPresent(side, instances), side.witness.title)}
          </td>
          {side.fields.map((field) => (
            <td key={field.title} className="truncate">
              {side.witness.state === 'live' && inCommon(field)}
            </td>
          ))}
        </Fragment>
      ))}
    </tr>
  );
}

function NoInstances({ witnesses }: { witnesses: Props['witnesses'] }): ReactNode {
  const all = Object.values(witnesses);
  const unread = all.filter(({ state }) => state !== 'live' && state !== 'not-applicable');
  return (
    <Blank title={unread.length > 0 ? 'No instance can be seen' : 'This pool has no instances'}>
      {unread.map(({ title, message }) => (
        <p key={title}>
          {title}: {message ?? 'not read'}
        </p>
      ))}
    </Blank>
  );
}

interface Props {
  instances: Instance[];
  findings: FindingsByInstance;
  witnesses: PoolDetail['witnesses'];
}

export function RollCall({ instances, findings, witnesses }: Props): ReactNode {
  const [{ show, instance: openId }, update] = useUrlState();
  const agreement = sortByAgreement(instances, findings);
  const { notable, agreeing } = agreement;
  const canFold = notable.length > 0 && agreeing.length > 0;
  const folding = canFold && show !== 'all';
  const { folded = [], unfolded = [] } = Object.groupBy(agreeing, ({ id }) =>
    folding && id !== openId ? 'folded' : 'unfolded',
  );
  const [ordered, hold] = useSteadyOrder([...notable, ...unfolded]);
  const [rows, pager] = usePages(ordered, openId);
  if (instances.length === 0) return <NoInstances witnesses={witnesses} />;

  const sides = sidesOf(witnesses, instances);
  return (
    <Block
      title="Roll call"
      note={describeAgreement(agreement)}
      aside={
        <div className="h-6.5">
          {canFold && (
            <Segmented
              label="Instances to show"
              options={['disagreements', 'all']}
              value={folding ? 'disagreements' : 'all'}
              onChange={(value) => update({ show: value === 'all' ? value : undefined })}
            />
          )}
        </div>
      }
    >
      <div className="panel">
        <div className="relative overflow-x-auto">
          <table aria-label="Roll call" className="rows min-w-280 table-fixed">
            <RollCallHead sides={sides} instances={instances} />
            <tbody {...hold}>
              {rows.map((instance) => (
                <InstanceRow
                  key={instance.id}
                  instance={instance}
                  findings={findings.get(instance.id) ?? []}
                  sides={sides}
                  open={instance.id === openId}
                  toggle={() =>
                    update({ instance: instance.id === openId ? undefined : instance.id })
                  }
                />
              ))}
              {folded.length > 0 && (
                <FoldedRow instances={folded} sides={sides} show={() => update({ show: 'all' })} />
              )}
            </tbody>
          </table>
        </div>
        {pager}
      </div>
      <RowKeys />
    </Block>
  );
}
