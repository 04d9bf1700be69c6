import type { RollGoal, RollPlanRequest, VersionOffers } from '@rollcall/model';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { CHANGE_LABELS } from '../../features/roll/plan/draft.ts';
import { get } from '../../shared/api/request.ts';
import { dotted, plural } from '../../shared/format/words.ts';
import { useSettled } from '../../shared/state/use-settled.ts';
import { ChoiceField, NumberField, TextField } from '../../shared/ui/fields.tsx';

interface Props {
  draft: RollPlanRequest;
  revise: (draft: RollPlanRequest) => void;
}

const KINDS: [keyof RollGoal, string][] = [
  ['image', 'The newest image'],
  ['version', 'Upgrade Kubernetes'],
  ['size', 'Another VM size'],
  ['olderThanDays', 'Fresh nodes'],
];
const FIRST_AGE_DAYS = 30;
/** Nothing offers a kubeadm cluster its versions, so the list may lack the one that is wanted. */
const OTHER = { value: 'other', label: 'Other…' };

/** The address follows a moment later, which would move the caret. */
function LateField({
  initial,
  ...props
}: {
  label: string;
  placeholder: string;
  initial: string;
  onChange: (value: string) => void;
}): ReactNode {
  const [value, setValue] = useState(initial);
  return (
    <TextField
      {...props}
      value={value}
      onChange={(typed) => {
        setValue(typed);
        props.onChange(typed);
      }}
    />
  );
}

function VersionField({ draft, revise }: Props): ReactNode {
  const clusters = draft.clusters ?? '';
  const { data } = useQuery({
    queryKey: ['roll-offers', clusters],
    queryFn: ({ signal }) => get<VersionOffers>(['rolls', 'offers'], signal, { clusters }),
    enabled: useSettled(clusters),
    placeholderData: keepPreviousData,
  });
  const [isTyped, setTyped] = useState(false);
  const aim = (version: string): void => revise({ ...draft, goal: { version } });
  const value = draft.goal?.version ?? '';
  const offered = (data?.versions ?? []).map(({ version, minor, clusters: count }) => ({
    value: version,
    label: dotted(
      minor ? version : `${version}, newest patch`,
      count > 0 ? plural(count, 'cluster') : 'for pools left behind',
    ),
  }));
  const own =
    isTyped || offered.some((one) => one.value === value)
      ? []
      : [{ value, label: value || 'Choose a version' }];
  return (
    <div className="grid auto-cols-fr grid-flow-col items-end gap-3">
      <ChoiceField
        label="Version"
        choices={[...own, ...offered, OTHER]}
        value={isTyped ? OTHER.value : value}
        onChange={(version) => {
          setTyped(version === OTHER.value);
          aim(version === OTHER.value ? '' : version);
        }}
      />
      {isTyped && (
        <LateField
          label="Upgrade to"
          placeholder="1.35.3"
          initial=""
          onChange={(typed) => aim(typed.trim())}
        />
      )}
    </div>
  );
}

export function GoalFields({ draft, revise }: Props): ReactNode {
  const { goal, poolIds, change, action = 'replace' } = draft;
  const chosen = poolIds && plural(poolIds.length, 'chosen pool');
  if (!goal) {
    const what = change ? `${CHANGE_LABELS[change.field]} to ${change.value}` : `${action} nodes`;
    return (
      <p className="text-section font-semibold first-letter:uppercase">{dotted(what, chosen)}</p>
    );
  }
  const [kind] = KINDS.find(([name]) => name in goal) ?? ['image'];
  const firsts: RollGoal = {
    image: 'newest',
    version: '',
    size: '',
    olderThanDays: FIRST_AGE_DAYS,
  };
  const aim = (next: RollGoal): void => revise({ ...draft, goal: next, excludePoolIds: undefined });
  return (
    <div className="grid items-end gap-3 sm:grid-cols-[4fr_5fr_5fr]">
      <ChoiceField
        label="Goal"
        choices={KINDS.map(([value, label]) => ({ value, label }))}
        value={kind}
        onChange={(name) => aim({ [name]: firsts[name as keyof RollGoal] })}
      />
      {kind === 'version' && <VersionField {...{ draft, revise }} />}
      {kind === 'size' && (
        <LateField
          label="VM size"
          placeholder="Standard_D8s_v5"
          initial={goal.size ?? ''}
          onChange={(size) => aim({ size: size.trim() })}
        />
      )}
      {kind === 'olderThanDays' && (
        <NumberField
          label="For nodes older than, in days"
          initial={goal.olderThanDays}
          onChange={(days) => aim({ olderThanDays: days ?? FIRST_AGE_DAYS })}
        />
      )}
      {chosen ? (
        <p className="pb-1.5">In {chosen}</p>
      ) : (
        <LateField
          label="In the clusters that match"
          placeholder="All, or such as team:payments"
          initial={draft.clusters ?? ''}
          onChange={(clusters) => revise({ ...draft, clusters })}
        />
      )}
    </div>
  );
}
