import { type ReactNode, useState } from 'react';

const MOST_LINES = 3;
const MOST_CHARACTERS = 300;

/** An upstream's own words. A long message opens on request. */
export function Quote({ text }: { text: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const long = text.length > MOST_CHARACTERS || text.split('\n').length > MOST_LINES;
  return (
    <div>
      <p className={`quote ${long && !open ? 'line-clamp-2' : ''}`}>{text}</p>
      {long && (
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="link text-caption"
        >
          {open ? 'Show less' : 'Show the whole message'}
        </button>
      )}
    </div>
  );
}
