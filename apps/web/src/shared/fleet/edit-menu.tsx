import type { ObjectRow } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { FileCode } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useCanWrite } from '../api/server-info.ts';

export function EditLink({ id }: { id: string }): ReactNode {
  return (
    <Link to="/objects/$id/edit" params={{ id }} className="button">
      <FileCode size={14} /> Edit YAML
    </Link>
  );
}

export function EditMenu({ objects }: { objects: ObjectRow[] }): ReactNode {
  const menuId = useId();
  const [first, second] = objects;
  if (!useCanWrite() || !first) return null;
  if (!second) return <EditLink id={first.id} />;
  return (
    <>
      <button type="button" popoverTarget={menuId} className="button">
        <FileCode size={14} /> Edit YAML
      </button>
      <ul
        id={menuId}
        popover="auto"
        aria-label="Objects to edit"
        className="m-auto max-h-96 rounded-lg border border-edge bg-surface p-1 text-ink shadow-xl [position-area:bottom_span-left] [position-try-fallbacks:flip-inline] supports-[position-area:bottom]:mx-0 supports-[position-area:bottom]:my-1"
      >
        {objects.map(({ id, kind, name }) => (
          <li key={id}>
            <Link
              to="/objects/$id/edit"
              params={{ id }}
              className="block rounded-md px-2.5 py-1.5 hover:bg-raised"
            >
              <span className="block font-medium">{kind}</span>
              <span className="caption block">{name}</span>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
