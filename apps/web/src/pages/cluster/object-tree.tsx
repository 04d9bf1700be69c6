import type { TreeRow } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { type Column, iconColumn, Table } from '../../shared/ui/table.tsx';
import { type TreeLine, treeLines } from './tree.ts';

function Line({ line, toggle }: { line: TreeLine; toggle: (id: string) => void }): ReactNode {
  return (
    <span className="flex min-h-7 items-center gap-2">
      {Array.from({ length: line.depth }, (_, level) => (
        <span key={level} className="ml-1 w-2 shrink-0 self-stretch border-l" />
      ))}
      {'object' in line ? (
        <span className="flex min-w-0 gap-x-[inherit] max-sm:flex-col max-sm:py-1">
          <span className="text-muted">{line.object.kind}</span>
          <Link
            to="/objects/$id"
            params={{ id: line.id }}
            className="name truncate max-sm:whitespace-normal"
          >
            {line.object.name}
          </Link>
          <span className="caption wrap-anywhere whitespace-normal sm:hidden">
            {line.object.message}
          </span>
        </span>
      ) : (
        <button
          type="button"
          aria-expanded={line.open}
          onClick={() => toggle(line.id)}
          className="name flex items-center gap-1 text-accent"
        >
          {plural(line.machines, 'healthy Machine')}
          {line.open ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
        </button>
      )}
    </span>
  );
}

export function ObjectTree({ objects }: { objects: TreeRow[] }): ReactNode {
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  const toggle = (id: string): void => setOpened(opened.symmetricDifference(new Set([id])));
  const columns: Column<TreeLine>[] = [
    iconColumn('Health', (line) => {
      const health = 'object' in line ? line.object.health : 'healthy';
      return health && <HealthIcon health={health} size={15} />;
    }),
    {
      title: 'Object',
      width: 640,
      phoneWidth: 290,
      className: 'py-0',
      cell: (line) => <Line line={line} toggle={toggle} />,
    },
    {
      title: 'Message',
      phoneWidth: 0,
      className: 'text-muted',
      cell: (line) =>
        'object' in line && <span title={line.object.message ?? ''}>{line.object.message}</span>,
    },
    {
      title: 'Age',
      width: 80,
      phoneWidth: 0,
      align: 'right',
      className: 'text-muted',
      cell: (line) => 'object' in line && <Age since={line.object.createdAt} />,
    },
  ];
  return <Table fixedOrder label="Objects" columns={columns} rows={treeLines(objects, opened)} />;
}
