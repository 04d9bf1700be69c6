import type { Finding } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { BellOff, ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { HealthIcon, SeverityIcon } from '../../shared/ui/health.tsx';
import { usePages } from '../../shared/ui/pager.tsx';
import { Quote } from '../../shared/ui/quote.tsx';
import { followRowLink } from '../../shared/ui/table.tsx';
import { type Cause, whereOf } from './causes.ts';
import { ExplainLink } from './explain-link.tsx';
import { Onward, placeOf } from './finding-list.tsx';
import { QuotaBar } from './quota-bar.tsx';
import { quotaOf } from './quota.ts';
import { SilenceControl } from './silence-dialog.tsx';

const PAGE_SIZE = 20;
const COLUMNS = 'grid gap-x-4 gap-y-1 pr-3 lg:grid-cols-[17.5rem_minmax(0,1fr)_auto]';

interface CauseProps {
  cause: Cause;
  clusterNames: ReadonlyMap<string, string>;
}

interface Props extends CauseProps {
  open: boolean;
  toggle: () => void;
}

function CauseLine({ cause, clusterNames, open, toggle }: Props): ReactNode {
  const { findings, title, severity, since } = cause;
  const quota = findings.values().map(quotaOf).find(Boolean);
  const where = whereOf(cause, clusterNames);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions -- It only widens its button.
    <div
      onClick={followRowLink}
      className={`${COLUMNS} min-h-8.75 cursor-pointer items-center pl-3 hover:bg-band max-lg:py-2 ${open ? 'bg-band' : ''}`}
    >
      <h2 className="flex min-w-0 items-center gap-2.5 lg:-mr-3.5 lg:w-76">
        <SeverityIcon severity={severity} />
        <button
          type="button"
          aria-expanded={open}
          title={title}
          onClick={toggle}
          className="name truncate py-0.5 font-semibold"
        >
          {title}
        </button>
        {findings.length > 1 && <span className="-ml-1 text-muted">×{count(findings.length)}</span>}
        {findings.every(({ silenceId }) => silenceId) && (
          <HealthIcon health="unknown" icon={BellOff} size={13} label="Silenced" />
        )}
      </h2>
      <div className="min-w-0 pl-6.5">
        {quota ? (
          <QuotaBar brief quota={quota} />
        ) : (
          <p title={findings[0].message} className="text-muted max-lg:line-clamp-2 lg:truncate">
            {findings[0].message}
          </p>
        )}
      </div>
      <div className="flex min-w-0 items-center gap-3 max-lg:pl-6.5 lg:w-72 wide:w-88">
        <span title={where} className="flex-1 truncate">
          {where}
        </span>
        <span className="font-medium">
          <Age since={since} />
        </span>
        <Chevron size={14} className="text-muted" />
      </div>
    </div>
  );
}

function Member(props: { finding: Finding; clusterName?: string; saidStep: string }): ReactNode {
  const { finding, clusterName, saidStep } = props;
  const quota = quotaOf(finding);
  return (
    <li className={`${COLUMNS} border-t py-2 pl-9.5 wrap-anywhere`}>
      <div>
        <p className="font-medium">{finding.subject}</p>
        {finding.clusterId && (
          <Link
            to="/clusters/$id"
            params={{ id: finding.clusterId }}
            className="caption block w-fit hover:underline"
          >
            {clusterName}
          </Link>
        )}
      </div>
      <div className="flex min-w-0 flex-col gap-1">
        <p>{finding.message}</p>
        {quota && <QuotaBar quota={quota} />}
        {finding.evidence && <Quote text={finding.evidence} />}
        {finding.nextStep !== saidStep && <p className="caption">Next: {finding.nextStep}</p>}
      </div>
      <div className="flex items-center gap-x-4 gap-y-1.5 max-lg:flex-wrap lg:w-44 lg:flex-col lg:items-end">
        <span className="flex items-center gap-4">
          <span className="font-medium">
            <Age since={finding.since} />
          </span>
          <Onward place={placeOf(finding)} />
        </span>
        <SilenceControl finding={finding} />
      </div>
    </li>
  );
}

function Members({ cause: { findings, code }, clusterNames }: CauseProps): ReactNode {
  const [first] = findings;
  const [shown, pager] = usePages(findings, { size: PAGE_SIZE });
  return (
    <>
      <div className="flex flex-wrap items-baseline gap-x-4 gap-y-1 bg-band pr-3 pb-2 pl-9.5">
        <p className="mr-auto *:underline">
          Next: {first.nextStep} <ExplainLink code={code} />
        </p>
        <code className="code text-muted">{code}</code>
        {first.clusterId && <SilenceControl finding={first} isCause />}
      </div>
      <ul>
        {shown.map((finding) => (
          <Member
            key={finding.id}
            finding={finding}
            clusterName={clusterNames.get(finding.clusterId ?? '')}
            saidStep={first.nextStep}
          />
        ))}
      </ul>
      {pager}
    </>
  );
}

/** One line, which opens to the cause's findings. */
export function CauseCard(props: Props): ReactNode {
  return (
    <section aria-label={props.cause.title}>
      <CauseLine {...props} />
      {props.open && <Members {...props} />}
    </section>
  );
}
