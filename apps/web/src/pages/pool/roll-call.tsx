import type { Instance, Pool, PoolDetail } from '@rollcall/model';
import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ChosenActions } from '../../features/roll/actions/chosen-actions.tsx';
import { refusedBy } from '../../shared/api/permissions.ts';
import { ExportButtons } from '../../shared/export/export-buttons.tsx';
import { count } from '../../shared/format/words.ts';
import { useSteadyOrder } from '../../shared/state/steady-order.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { Segmented } from '../../shared/ui/controls.tsx';
import { useDeferredRows } from '../../shared/state/deferred-rows.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { usePages } from '../../shared/ui/pager.tsx';
import { Sideways } from '../../shared/ui/sideways.tsx';
import {
  describeAgreement,
  type FindingsByInstance,
  instanceIdOf,
  sortByAgreement,
} from './agreement.ts';
import { INSTANCE_COLUMNS, withNotes } from './instance-export.ts';
import { InstanceRow } from './instance-row.tsx';
import { leastWidthOf, RollCallHead, widthsOf } from './roll-call-head.tsx';
import { RowKeys } from './row-keys.tsx';
import { type Field, notCurrent, type Side, SIDE_EDGE, sidesOf } from './sides.ts';
import { useArrival } from './use-arrival.ts';
import { type Replacing, useReplacing } from './use-replacing.tsx';

const ROWS_AT_ONCE = 10;
const ROW_HEIGHT = 48;

interface FoldedProps {
  instances: Instance[];
  sides: Side[];
  selectable: boolean;
  show: () => void;
}

function FoldedRow({ instances, sides, selectable, show }: FoldedProps): ReactNode {
  const inCommon = ({ read }: Field): string => {
    const [text, ...others] = new Set(instances.map((instance) => read(instance).text));
    return others.length > 0 ? 'Mixed' : (text ?? '?');
  };
  return (
    <tr className="h-10 text-muted">
      <th scope="row" className={selectable ? 'pl-9' : ''}>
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
      {sides.flatMap(({ key, witness, fields }) =>
        fields.map((field, place) => (
          <td
            key={`${key} ${field.title}`}
            data-stacked="hidden"
            className={`truncate ${place === 0 ? SIDE_EDGE : ''}`}
          >
            {witness.state === 'live' && inCommon(field)}
          </td>
        )),
      )}
    </tr>
  );
}

function NoInstances({ witnesses }: { witnesses: Props['witnesses'] }): ReactNode {
  const unread = notCurrent(witnesses);
  return (
    <Blank title={unread.length > 0 ? 'No node can be seen' : 'This pool has no nodes'}>
      {unread.map(({ title, message }) => (
        <p key={title}>
          {title}: {message ?? 'not read'}
        </p>
      ))}
    </Blank>
  );
}

function ReplaceButtons(props: { instances: Instance[]; replacing: Replacing }): ReactNode {
  const { instances, replacing } = props;
  const chosen = instances.filter(({ id }) => replacing.selection.ids.has(id));
  const outdated = instances.filter((instance) => instance.outdated).length;
  const offer = (scope: 'chosen' | 'outdated', label: string): ReactNode => (
    <button
      type="button"
      className="button button-small"
      onClick={() => replacing.plan(scope, chosen)}
      {...refusedBy(replacing.refusal)}
    >
      {label}
    </button>
  );
  return (
    <>
      {chosen.length > 0 && offer('chosen', `Replace ${count(chosen.length)} selected…`)}
      <ChosenActions instances={instances} chosen={chosen} refusal={replacing.refusal} />
      {outdated > 0 && offer('outdated', `Roll ${count(outdated)} outdated…`)}
    </>
  );
}

interface Props {
  pool: Pool;
  instances: Instance[];
  findings: FindingsByInstance;
  witnesses: PoolDetail['witnesses'];
}

export function RollCall({ pool, instances, findings, witnesses }: Props): ReactNode {
  const [{ show, instance: wanted }, update] = useUrlState();
  const openId = instanceIdOf(instances, wanted);
  useArrival(openId);
  const [replacing, planDialog] = useReplacing(pool);

  const agreement = sortByAgreement(instances, findings);
  const { notable, agreeing } = agreement;
  const canFold = notable.length > 0 && agreeing.length > 0;
  const folding = canFold && show !== 'all';
  const { folded = [], unfolded = [] } = Object.groupBy(agreeing, ({ id }) =>
    folding && id !== openId ? 'folded' : 'unfolded',
  );
  const [ordered, hold] = useSteadyOrder([...notable, ...unfolded]);
  // "Show" goes with the row that it was in, so the first node that it shows takes the focus.
  const [shownId, setShownId] = useState<string>();
  const focusId = folding ? undefined : shownId;
  const takeFocus = (button: HTMLElement | null): void => {
    button?.focus();
    setShownId(undefined);
  };
  const [rows, pager] = usePages(ordered, { wantedId: focusId ?? openId });
  const drawn = useDeferredRows(rows, openId ? Infinity : ROWS_AT_ONCE);
  if (instances.length === 0) return <NoInstances witnesses={witnesses} />;

  const sides = sidesOf(witnesses, instances);
  const widths = widthsOf(sides, instances);
  return (
    <Block
      title="Roll call"
      note={describeAgreement(agreement)}
      aside={
        <div className="flex min-h-6.5 flex-wrap items-center gap-2">
          {replacing && <ReplaceButtons instances={instances} replacing={replacing} />}
          {canFold && (
            <Segmented
              label="Nodes to show"
              options={['disagreements', 'all']}
              value={folding ? 'disagreements' : 'all'}
              onChange={(value) => update({ show: value === 'all' ? value : undefined })}
            />
          )}
          <ExportButtons
            name="nodes"
            rows={() => withNotes([...notable, ...agreeing], pool, witnesses)}
            columns={INSTANCE_COLUMNS}
          />
        </div>
      }
    >
      <div className="panel">
        <Sideways leastHeight={rows.length * ROW_HEIGHT}>
          <table
            aria-label="Roll call"
            className="rows stacked table-fixed [--room:1] wide:[--room:1.15] min-[110rem]:[--room:1.5]"
            style={{ minWidth: leastWidthOf(widths) }}
          >
            <RollCallHead {...{ sides, instances, widths }} selectable={replacing !== null} />
            <tbody {...hold}>
              {drawn.map((instance) => (
                <InstanceRow
                  key={instance.id}
                  instance={instance}
                  findings={findings.get(instance.id) ?? []}
                  sides={sides}
                  replacing={replacing}
                  takeFocus={instance.id === focusId ? takeFocus : undefined}
                  open={instance.id === openId}
                  toggle={() =>
                    update({ instance: instance.id === openId ? undefined : instance.id })
                  }
                />
              ))}
              {folded.length > 0 && (
                <FoldedRow
                  selectable={replacing !== null}
                  instances={folded}
                  sides={sides}
                  show={() => {
                    setShownId(folded[0]?.id);
                    update({ show: 'all' });
                  }}
                />
              )}
            </tbody>
          </table>
        </Sideways>
        {pager}
      </div>
      <RowKeys canSelect={replacing !== null} />
      {planDialog}
    </Block>
  );
}
