import type { Conflict, Health } from '@rollcall/model';
import type { ReactNode } from 'react';
import { plural } from '../../shared/format/words.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Spinner } from '../../shared/ui/notice.tsx';
import type { DryRun } from './review.ts';
import type { LineProblem } from './workbench.ts';

interface StepProps {
  /** Null while it is being checked. */
  tone: Health | null;
  title: string;
  note?: string | false | undefined;
  children?: ReactNode;
}

function Step({ tone, title, note, children }: StepProps): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <output className="flex items-center gap-2">
        {tone ? <HealthIcon health={tone} label={null} /> : <Spinner />}
        <span className="font-medium">{title}</span> <span className="caption ml-auto">{note}</span>
      </output>
      <div className="ml-6 flex flex-col gap-1.5 empty:hidden">{children}</div>
    </div>
  );
}

const CARD = 'quote rounded-md bg-raised px-2.5 py-1.5 text-left';

function Problems({
  problems,
  goTo,
}: {
  problems: LineProblem[];
  goTo: (line: number) => void;
}): ReactNode {
  return problems.map(({ message, line }, place) =>
    line === null ? (
      <p key={place} className={CARD}>
        {message}
      </p>
    ) : (
      <button
        key={place}
        type="button"
        onClick={() => goTo(line)}
        className={`${CARD} hover:bg-line`}
      >
        <span className="text-accent">Line {line}:</span> {message}
      </button>
    ),
  );
}

function Conflicts({ conflicts }: { conflicts: Conflict[] }): ReactNode {
  return conflicts.map(({ path, base, yours, theirs }) => (
    <section
      key={path}
      aria-label={`Conflict in ${path}`}
      data-tone="degraded"
      className="rounded-md bg-tint px-2.5 py-2"
    >
      <p className="quote font-medium">{path}</p>
      <dl className="mt-1">
        {Object.entries({ Was: base, Yours: yours, Theirs: theirs }).map(([whose, value]) => (
          <div key={whose} className="flex items-baseline gap-2">
            <dt className="caption w-11 shrink-0">{whose}</dt>
            <dd className="quote">
              {value === undefined || value === null ? 'not set' : JSON.stringify(value)}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  ));
}

function DryRunStep({ dryRun, goTo }: Pick<Props, 'dryRun' | 'goTo'>): ReactNode {
  switch (dryRun.state) {
    case 'unchanged':
      return <Step tone="unknown" title="Server dry run" note="Runs when you edit" />;
    case 'checking':
      return <Step tone={null} title="Server dry run" note="Checking…" />;
    case 'unanswered':
      return (
        <Step tone="failed" title="The dry run could not be made">
          <p className={CARD}>{dryRun.error.message}</p>
          <button type="button" className="button button-small self-start" onClick={dryRun.retry}>
            Try again
          </button>
        </Step>
      );
    case 'answered': {
      const { valid, problems, warnings, conflicts } = dryRun.preview;
      const conflicted = conflicts.length > 0;
      const failure = conflicted ? 'Someone else changed the same field' : 'Server dry run failed';
      return (
        <Step
          tone={valid ? 'healthy' : 'failed'}
          title={valid ? 'Server dry run OK' : failure}
          note={warnings.length > 0 && plural(warnings.length, 'admission warning')}
        >
          <Problems
            problems={problems.filter(({ stage }) => !conflicted || stage !== 'conflict')}
            goTo={goTo}
          />
          <Conflicts conflicts={conflicts} />
          {conflicted && (
            <p className="caption">
              Take their value, or discard your draft to start from the live object.
            </p>
          )}
          {warnings.map((warning) => (
            <p key={warning} className={CARD}>
              <span className="text-degraded">Warning:</span> {warning}
            </p>
          ))}
        </Step>
      );
    }
  }
}

interface Props {
  schema: { isPending: boolean; error: Error | null };
  schemaProblems: LineProblem[];
  dryRun: DryRun;
  goTo: (line: number) => void;
}

function SchemaStep({ schema, schemaProblems, dryRun, goTo }: Props): ReactNode {
  if (schemaProblems.length > 0) {
    return (
      <Step tone="degraded" title={plural(schemaProblems.length, 'schema problem')}>
        <Problems problems={schemaProblems} goTo={goTo} />
      </Step>
    );
  }
  if (schema.error) {
    return (
      <Step tone="unknown" title="No schema to check against">
        <p className="caption">{schema.error.message}</p>
      </Step>
    );
  }
  if (schema.isPending || dryRun.state === 'checking')
    return <Step tone={null} title="Schema" note="Checking…" />;
  return <Step tone="healthy" title="Schema OK" note="From the cluster" />;
}

export function ReviewSteps(props: Props): ReactNode {
  return (
    <div className="flex flex-col gap-2.5 px-5 py-4">
      <h2 className="text-section font-semibold">Review</h2>
      <SchemaStep {...props} />
      <DryRunStep dryRun={props.dryRun} goTo={props.goTo} />
    </div>
  );
}
