import type { Finding, Instance } from '@rollcall/model';
import { nodeNameOf } from '@rollcall/model/running';
import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import { toneOfGap } from '../../features/fleet/tone-of-gap.ts';
import { earliest } from '../../shared/format/time.ts';
import { Age } from '../../shared/ui/age.tsx';
import { CutName } from '../../shared/ui/cut-name.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { SelectBox } from '../../shared/ui/select-box.tsx';
import { followRowLink } from '../../shared/ui/table.tsx';
import { headlineOf } from './agreement.ts';
import { InstanceDetail } from './instance-detail.tsx';
import { type Reading, type Side, SIDE_EDGE } from './sides.ts';
import type { Replacing } from './use-replacing.tsx';

function ReadingView({ reading: { text, tone, note, noteTone } }: { reading: Reading }): ReactNode {
  return (
    <>
      <span
        data-tone={tone}
        title={text ?? 'Not known'}
        className={`block truncate ${tone ? 'w-fit sm:-mx-1.5 sm:max-w-[calc(100%+0.75rem)] rounded-md bg-tint px-1.5 py-px font-medium text-tone' : 'text-muted'}`}
      >
        {text ?? '?'}
      </span>
      {note && (
        <span data-tone={noteTone ?? 'unknown'} className="block truncate text-caption text-tone">
          {note}
        </span>
      )}
    </>
  );
}

function SideCells({ side, instance }: { side: Side; instance: Instance }): ReactNode {
  const { presence, name } = instance[side.key];
  if (presence === 'present') {
    return side.fields.map(({ title, read }, place) => {
      const reading = read(instance);
      return (
        <td
          key={title}
          title={name ?? undefined}
          // A phone has room only for what disagrees.
          data-stacked={(reading.tone ?? reading.note) ? undefined : 'hidden'}
          data-label={place === 0 ? side.witness.title : title}
          className={place === 0 ? SIDE_EDGE : ''}
        >
          <ReadingView reading={reading} />
        </td>
      );
    });
  }
  return (
    <td
      colSpan={side.fields.length}
      data-stacked={presence === 'not-applicable' ? 'hidden' : 'inline'}
      data-label={presence === 'unknown' ? side.witness.title : undefined}
      className="border-l px-3 text-muted"
    >
      {presence === 'absent' && (
        <span
          data-tone={toneOfGap(instance)}
          className="flex sm:h-7 items-center gap-1.5 rounded-md border border-tone/40 bg-tint px-2 font-medium text-tone"
        >
          <Ban size={14} /> <span className="truncate">No {side.witness.title}</span>
        </span>
      )}
      {presence === 'unknown' && (
        <span
          title={name ? `Last seen as ${name}` : undefined}
          className="flex sm:h-7 items-center rounded-md border border-dashed border-edge px-2"
        >
          Unknown
        </span>
      )}
      {presence === 'not-applicable' && 'Does not apply'}
    </td>
  );
}

interface Props {
  instance: Instance;
  findings: Finding[];
  sides: Side[];
  replacing: Replacing | null;
  open: boolean;
  toggle: () => void;
  /** Given its button, where that is to have the focus. */
  takeFocus: ((button: HTMLElement | null) => void) | undefined;
}

const OPEN_MARK = 'shadow-[inset_2px_0_var(--color-accent)]';

export function InstanceRow(props: Props): ReactNode {
  const { instance, findings, sides, replacing, open, toggle, takeFocus } = props;
  const since = earliest(findings.map((finding) => finding.since));
  const name = nodeNameOf(instance);
  const headline = headlineOf(instance);
  return (
    <>
      <tr
        onClick={followRowLink}
        className={`h-12 cursor-pointer hover:bg-band ${replacing ? '[--indent:3.125rem]' : '[--indent:1.625rem]'} max-sm:pl-[calc(var(--indent)+0.75rem)]!`}
      >
        <th
          scope="row"
          className={`font-normal max-sm:-ml-(--indent) max-sm:basis-[calc(100%+var(--indent))]! ${open ? OPEN_MARK : ''}`}
        >
          <div className="flex items-center gap-2.5">
            {replacing && instance.machine.presence === 'absent' && (
              <span className="w-3.5 shrink-0" />
            )}
            {replacing && instance.machine.presence !== 'absent' && (
              <SelectBox
                label={`Select ${name}`}
                ids={[instance.id]}
                selection={replacing.selection}
              />
            )}
            <HealthIcon health={instance.health} label={null} />
            <div className="min-w-0 flex-1">
              <p className="flex items-baseline gap-2">
                <button
                  ref={takeFocus}
                  type="button"
                  data-instance={name}
                  aria-label={`${name}: ${headline}`}
                  aria-expanded={open}
                  title={headline}
                  onClick={toggle}
                  className={`name max-w-full shrink-0 truncate ${instance.health === 'healthy' ? '' : 'font-semibold'}`}
                >
                  {headline}
                </button>{' '}
                <span className="caption truncate">
                  {instance.zone && `Zone ${instance.zone}`}
                  {instance.zone && since && ' · '}
                  {since && <Age since={since} />}
                </span>
              </p>
              <p className="code">
                <CutName name={name} />
              </p>
            </div>
          </div>
        </th>
        {sides.map((side) => (
          <SideCells key={side.key} side={side} instance={instance} />
        ))}
      </tr>
      {open && (
        <tr className="bg-band">
          <td
            colSpan={sides.reduce((sum, { fields }) => sum + fields.length, 1)}
            className={`py-3 pl-9.5 ${OPEN_MARK}`}
          >
            <InstanceDetail instance={instance} findings={findings} sides={sides} />
          </td>
        </tr>
      )}
    </>
  );
}
