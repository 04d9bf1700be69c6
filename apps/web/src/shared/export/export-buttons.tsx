import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { getText } from '../api/request.ts';
import type { UrlState } from '../state/url-state.ts';
import { useStreamStatus } from '../stream/use-topic.ts';
import { download } from './download.ts';

const MEDIA_TYPES = { csv: 'text/csv', json: 'application/json' };
type Format = keyof typeof MEDIA_TYPES;

interface Props {
  /** What the rows are, such as "pools". */
  name: string;
  /** All that match, on every page, in order. */
  rows: () => object[];
  /** For CSV. A dot reaches into a field. JSON has every field. */
  columns: string[];
}

interface ButtonsProps {
  name: string;
  textOf: (format: Format) => Promise<string>;
  disabled?: boolean;
}

function Buttons({ name, textOf, disabled }: ButtonsProps): ReactNode {
  const isLive = useStreamStatus().state === 'live';
  const save = useMutation({
    mutationFn: async (format: Format) =>
      download(new Blob([await textOf(format)], { type: MEDIA_TYPES[format] }), name, format),
  });
  const offer = (format: Format): ReactNode => (
    <button
      type="button"
      aria-label={`Export ${name} as ${format.toUpperCase()}`}
      disabled={!isLive || disabled}
      title={isLive ? undefined : 'These rows are out of date until the server answers'}
      onClick={() => save.mutate(format)}
      className="button button-small px-2 first:rounded-r-none last:-ml-px last:rounded-l-none focus-visible:z-1"
    >
      {format === 'csv' && <Download size={13} />} {format.toUpperCase()}
    </button>
  );
  return (
    <div className="flex items-center gap-2">
      {save.error && (
        <span role="alert" className="text-caption text-failed">
          Not exported. Reload, and try again.
        </span>
      )}
      <span className="flex">
        {offer('csv')}
        {offer('json')}
      </span>
    </div>
  );
}

export function ExportButtons({ name, rows, columns }: Props): ReactNode {
  const textOf = async (format: Format): Promise<string> => {
    const items = rows();
    return format === 'csv'
      ? (await import('@rollcall/model/csv')).toCsv(items, columns)
      : `${JSON.stringify({ items }, null, 2)}\n`;
  };
  return <Buttons {...{ name, textOf }} />;
}

interface ServerProps {
  name: string;
  path: string[];
  query: UrlState;
  disabled: boolean;
}

/** For rows that only the server has. */
export function ServerExport({ name, path, query, disabled }: ServerProps): ReactNode {
  const textOf = (format: Format): Promise<string> => getText(path, { ...query, format });
  return <Buttons {...{ name, textOf, disabled }} />;
}
