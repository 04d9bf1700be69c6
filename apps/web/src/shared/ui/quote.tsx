import { type ReactNode, useState } from 'react';

const MOST_LINES = 3;
const MOST_CHARACTERS = 300;

/** Text that is too long for a list opens on request. */
export function LongText({ text }: { text: string }): ReactNode {
  const [open, setOpen] = useState(false);
  if (text.length <= MOST_CHARACTERS && text.split('\n').length <= MOST_LINES) return text;
  return (
    <>
      <span className={open ? 'block' : 'line-clamp-2'}>{text}</span>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="link mt-0.5 block font-sans text-caption"
      >
        {open ? 'Show less' : 'Show the whole message'}
      </button>
    </>
  );
}

/** An upstream's own words. */
export function Quote({ text }: { text: string }): ReactNode {
  return (
    <p className="quote">
      <LongText text={text} />
    </p>
  );
}
