import type { Finding, Instance } from '@rollcall/model';
import { nodeNameOf } from '@rollcall/model/running';
import { Link } from '@tanstack/react-router';
import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { FindingText } from '../../features/findings/finding-list.tsx';
import { NodeActionButtons, NodeAdvice } from '../../features/roll/actions/node-actions.tsx';
import { distinct, dotted } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { CopyButton } from '../../shared/ui/copy-button.tsx';
import { OutsideLink } from '../../shared/ui/outside-link.tsx';
import { Quote } from '../../shared/ui/quote.tsx';
import type { Side } from './sides.ts';

interface Props {
  instance: Instance;
  findings: Finding[];
  sides: Side[];
}

export function InstanceDetail({ instance, findings, sides }: Props): ReactNode {
  const { machine, vm, node } = instance;
  const ref = useRef<HTMLElement>(null);
  useEffect(() => {
    ref.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  const quoted = findings.map(({ evidence }) => evidence);
  const reported = distinct([machine.message, vm.message, node.message]);
  const messages = reported.filter(
    (message) =>
      ![...quoted, ...reported.filter((other) => other !== message)].some((text) =>
        text?.includes(message),
      ),
  );
  const identifiers: [string, string | null][] = [
    ...sides.map(({ key, witness }): [string, string | null] => [
      witness.title,
      instance[key].name,
    ]),
    ['Provider ID', instance.providerId],
    ['Resource ID', instance.providerId?.endsWith(vm.resourceId ?? '') ? null : vm.resourceId],
    ['VM ID', vm.vmId],
    ['Image', dotted(vm.image, vm.imageVersion)],
    ['Addresses', instance.addresses.join(', ')],
  ];
  return (
    <section
      ref={ref}
      aria-label={`About ${nodeNameOf(instance)}`}
      className="flex scroll-mx-10 scroll-mt-32 scroll-mb-6 items-start gap-x-6 gap-y-3 max-md:flex-col sm:max-md:sticky sm:max-md:left-3 sm:max-md:w-[calc(100vw-5.5rem)]"
    >
      <div className="flex min-w-0 flex-1 flex-col gap-3">
        {findings.map((finding) => (
          <div key={finding.id}>
            <p className="font-semibold">
              {finding.title}{' '}
              {finding.since && (
                <span className="caption ml-1 font-normal">
                  for <Age since={finding.since} />
                </span>
              )}
            </p>
            <FindingText finding={finding} />
          </div>
        ))}
        {messages.map((message) => (
          <Quote key={message} text={message} />
        ))}
        <NodeAdvice instance={instance} />
        <NodeActionButtons instance={instance} small />
        <dl className="caption grid grid-cols-[max-content_1fr] gap-x-4 gap-y-1 not-first:border-t not-first:pt-3">
          {identifiers.map(
            ([label, text]) =>
              text && (
                <Fragment key={label}>
                  <dt>{label}</dt>
                  <dd className="flex items-start gap-1.5">
                    <span className="code wrap-anywhere text-ink">{text}</span>
                    <CopyButton text={text} what={label} />
                  </dd>
                </Fragment>
              ),
          )}
          {instance.differences.length > 0 && (
            <>
              <dt>Differs in</dt>
              <dd className="text-ink">{instance.differences.join(', ')}</dd>
            </>
          )}
          <dt>Created</dt>
          <dd className="text-ink">
            <Age since={instance.createdAt} ago />
          </dd>
        </dl>
      </div>
      <div className="flex flex-wrap gap-2">
        <Link to="/nodes/$id" params={{ id: instance.id }} className="button button-small">
          Open node
        </Link>
        <OutsideLink url={vm.portalUrl} className="button button-small">
          VM in the portal
        </OutsideLink>
        {machine.objectId && (
          <Link to="/objects/$id" params={{ id: machine.objectId }} className="button button-small">
            Open Machine
          </Link>
        )}
      </div>
    </section>
  );
}
