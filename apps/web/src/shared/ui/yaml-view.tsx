import type { ReactNode } from 'react';
import { CopyButton } from './copy-button.tsx';
import { Sideways } from './sideways.tsx';

const KEY = /^([\s-]*)([\w./-]+)(:(?: .*)?)$/;

function Line({ text }: { text: string }): ReactNode {
  const [, indent, key, rest] = KEY.exec(text) ?? [];
  if (!key) return `${text}\n`;
  return (
    <>
      {indent}
      <span className="text-accent">{key}</span>
      {`${rest}\n`}
    </>
  );
}

/** Colours keys and nothing more, which spares the reader Monaco's download. */
export function YamlView({ title, yaml }: { title: string; yaml: string }): ReactNode {
  return (
    <section aria-label={title} className="panel min-w-0 flex-1">
      <div className="flex h-8 items-center justify-between border-b bg-band px-4">
        <h2 className="text-caption font-semibold">{title}</h2>
        <CopyButton text={yaml} what={`the ${title.toLowerCase()}`} />
      </div>
      <Sideways>
        <pre className="code w-max px-4 py-3 leading-5">
          {yaml
            .trimEnd()
            .split('\n')
            .map((text, place) => (
              <Line key={place} text={text} />
            ))}
        </pre>
      </Sideways>
    </section>
  );
}
