import { type CSSProperties, memo, type MouseEvent, type ReactNode } from 'react';
import { useDeferredRows } from '../state/deferred-rows.ts';
import { useSteadyOrder } from '../state/steady-order.ts';
import { usePages } from './pager.tsx';
import { Sideways } from './sideways.tsx';
import { SortHead } from './sort-head.tsx';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  /** The least that a column without a width is given. */
  leastWidth?: number;
  /** In place of those two on a phone, where 0 leaves the column out. */
  phoneWidth?: number;
  /** Where the table stacks, it shares a line, with or without its title, or is the row's icon. */
  stacked?: 'inline' | 'labelled' | 'icon';
  /** Left out below 1,400 pixels, where a laptop has no room for it. */
  wideOnly?: true;
  align?: 'right';
  /** The title is for screen readers alone. */
  untitled?: true;
  /** Shown in place of the title. */
  head?: ReactNode;
  /** Its heading sets `sort` in the URL. Whoever gives the rows sorts them. */
  sortKey?: string;
  className?: string;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** In order. They keep their places while the pointer or the focus is among them. */
  rows: Row[];
  /** Cells wrap, where they would be cut to one line. */
  wrap?: true;
  /** Every column matters, so on a phone each row's cells go one below the other. */
  stack?: true;
  /** The order is part of the meaning, as in a tree, so a new row goes straight to its place. */
  fixedOrder?: true;
  /** What the rows are sorted by. A change turns back to the first page. */
  sort?: string;
  /** Fetches the rows that follow these, if the server has any. */
  more?: (() => void) | undefined;
  /** How many the server has, where it says. */
  total?: number | undefined;
  /** Chooses the rows to show, and what stands in for the rest. */
  fold?: (rows: Row[]) => [Row[], ReactNode];
}

const LEAST_SHARED_WIDTH = 170;
const LEAST_ROW_HEIGHT = 28;
const ROWS_AT_ONCE = 15;
const LETTER_WIDTH = 7.25;
const CELL_PADDING = 22;

/** A click anywhere on a row follows the link that names it. */
export function followRowLink({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  const onControl = target instanceof Element && target.closest('a, button, label');
  if (onControl || getSelection()?.type === 'Range') return;
  currentTarget.querySelector<HTMLElement>('.name:is(a, button)')?.click();
}

function leastWidthOf<Row>({ width, leastWidth = LEAST_SHARED_WIDTH }: Column<Row>): number {
  return width ?? leastWidth;
}

/** Wide enough for the longest of these texts, within reason. */
export function widthFor(texts: (string | null | undefined)[], widest: number): number {
  const longest = texts.reduce((most, text) => Math.max(most, text?.length ?? 0), 0);
  return Math.min(Math.ceil(longest * LETTER_WIDTH) + CELL_PADDING, widest);
}

function hiddenOn<Row>({ phoneWidth, wideOnly }: Column<Row>): string {
  if (wideOnly) return 'max-wide:hidden';
  return phoneWidth === 0 ? 'max-sm:hidden' : '';
}

/** The custom properties that `--width` classes read, on a phone and elsewhere. */
function widths(wide: number | undefined, phone: number | undefined): CSSProperties {
  const length = (pixels?: number): string => (pixels === undefined ? 'auto' : `${pixels}px`);
  return { '--width': length(wide), '--phone-width': length(phone) } as CSSProperties;
}

function Head<Row>({ column }: { column: Column<Row> }): ReactNode {
  const { title, width, phoneWidth = width, align, untitled, head, sortKey } = column;
  const style = { ...widths(width, phoneWidth), textAlign: align };
  const className = `w-(--width) max-sm:w-(--phone-width) ${hiddenOn(column)}`;
  if (sortKey) return <SortHead {...{ title, sortKey, style, className }} />;
  return (
    <th scope="col" style={style} className={`truncate ${className}`}>
      {head ?? <span className={untitled && 'sr-only'}>{title}</span>}
    </th>
  );
}

interface LineProps<Row> {
  row: Row;
  columns: Column<Row>[];
  wrap?: true;
}

function Cells<Row>(props: LineProps<Row>): ReactNode {
  const cellStyle = props.wrap ? 'py-1.5 align-top wrap-anywhere' : 'h-7 truncate';
  return (
    // Positioned, so that the browser keeps the painting of each row that has not changed.
    <tr
      onClick={followRowLink}
      className="relative has-[a.name]:cursor-pointer has-[a.name]:hover:bg-band"
    >
      {props.columns.map((column, place) => (
        <td
          key={place}
          data-stacked={column.stacked}
          data-label={column.stacked === 'labelled' ? column.title : undefined}
          className={`${cellStyle} ${column.align ? 'text-right tabular-nums' : ''} ${hiddenOn(column)} ${column.className ?? ''}`}
        >
          {column.cell(props.row)}
        </td>
      ))}
    </tr>
  );
}

/** Drawn again only for a new row or a new `cell` function, so a keystroke leaves most alone. */
const Line = memo(
  Cells,
  (before, after) =>
    before.row === after.row &&
    before.columns.length === after.columns.length &&
    before.columns.every(({ cell }, place) => cell === after.columns[place]?.cell),
) as typeof Cells;

export function Table<Row extends { id: string }>(props: TableProps<Row>): ReactNode {
  const { label, columns, wrap, stack, fold } = props;
  const [ordered, hold] = useSteadyOrder(props.rows);
  const [unfolded, footer] = fold?.(ordered) ?? [ordered, null];
  const [rows, pager] = usePages(unfolded, {
    sort: props.sort,
    more: props.more,
    total: props.total,
  });
  const drawn = useDeferredRows(rows, ROWS_AT_ONCE);
  const always = columns.filter(({ wideOnly }) => !wideOnly);
  const least = widths(
    always.reduce((sum, column) => sum + leastWidthOf(column), 0),
    always.reduce((sum, column) => sum + (column.phoneWidth ?? leastWidthOf(column)), 0),
  );
  const sized = columns.some(({ width }) => width);
  return (
    <div className="panel">
      <Sideways leastHeight={(rows.length + 1) * LEAST_ROW_HEIGHT}>
        <table
          aria-label={label}
          className={`rows ${stack ? 'stacked max-sm:-mt-px' : ''} ${sized ? 'min-w-(--width) table-fixed max-sm:min-w-(--phone-width)' : '[&_td]:min-w-28'}`}
          style={least}
        >
          <thead className={stack && 'max-sm:hidden'}>
            <tr>
              {columns.map((column, place) => (
                <Head key={place} column={column} />
              ))}
            </tr>
          </thead>
          <tbody {...(!props.fixedOrder && hold)}>
            {drawn.map((row) => (
              <Line key={row.id} {...{ row, columns, wrap }} />
            ))}
          </tbody>
        </table>
      </Sideways>
      {pager}
      {footer}
    </div>
  );
}

/** For rows that have no id of their own. */
export function numbered<Row>(rows: Row[]): (Row & { id: string })[] {
  return rows.map((row, place) => ({ ...row, id: String(place) }));
}

export function iconColumn<Row>(title: string, cell: (row: Row) => ReactNode): Column<Row> {
  return {
    title,
    untitled: true,
    width: 30,
    stacked: 'icon',
    className: 'pr-0',
    cell: (row) => <span className="flex h-5 items-center">{cell(row)}</span>,
  };
}

/** Quiet text, with a question mark where the value is not known. */
export function textColumn<Row>(
  title: string,
  width: number | undefined,
  text: (row: Row) => string | null,
): Column<Row> {
  return {
    title,
    width,
    className: 'text-muted',
    cell: (row) => <span title={text(row) ?? undefined}>{text(row) ?? '?'}</span>,
  };
}
