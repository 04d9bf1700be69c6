import type { Host } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useRow } from '../../shared/stream/use-topic.ts';
import { healthColumn } from '../../features/fleet/group-columns.tsx';
import { worstFirst } from '../../features/fleet/rows.ts';
import { capitalise, dotted } from '../../shared/format/words.ts';
import { type Column, Table } from '../../shared/ui/table.tsx';

function labelsOf({ labels }: Host): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

function Lines({ first, second }: { first: ReactNode; second: ReactNode }): ReactNode {
  return (
    <>
      <p className="max-sm:mr-1 max-sm:inline">{first}</p>{' '}
      <p className="caption max-sm:inline">{second}</p>
    </>
  );
}

function Network({ host: { interfaces } }: { host: Host }): ReactNode {
  if (interfaces.length === 0) return '?';
  return interfaces
    .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .map(({ name, addresses, macAddress, isDefault }, place) => (
      <p
        key={place}
        title={macAddress ?? undefined}
        className={`code leading-5 ${isDefault ? '' : 'text-muted'}`}
      >
        <span className="text-muted">{name ?? '?'}</span> {addresses.join(', ')}
      </p>
    ));
}

function ClusterName({ id }: { id: string }): ReactNode {
  return useRow('fleet', 'clusters', id)?.name;
}

export function HostTable({ hosts }: { hosts: Host[] }): ReactNode {
  const columns: Column<Host>[] = [
    healthColumn,
    {
      title: 'Name',
      leastWidth: 200,
      cell: (host) => (
        <Lines
          first={
            <Link to="/objects/$id" params={{ id: host.objectId }} className="name">
              {host.name}
            </Link>
          }
          second={dotted(host.namespace, ...labelsOf(host))}
        />
      ),
    },
    {
      title: 'State',
      width: 184,
      cell: (host) => <Lines first={capitalise(host.state)} second={host.message} />,
    },
    {
      title: 'Used by',
      width: 250,
      cell: ({ clusterId, machineName }) =>
        (clusterId ?? machineName) && (
          <Lines
            first={
              clusterId && (
                <Link to="/clusters/$id" params={{ id: clusterId }} className="link">
                  <ClusterName id={clusterId} />
                </Link>
              )
            }
            second={machineName}
          />
        ),
    },
    {
      title: 'OS',
      width: 150,
      stacked: 'inline',
      cell: (host) => <Lines first={host.os ?? '?'} second={host.architecture} />,
    },
    { title: 'Network', width: 160, stacked: 'inline', cell: (host) => <Network host={host} /> },
  ];
  return <Table wrap stack label="Hosts" columns={columns} rows={worstFirst(hosts)} />;
}
