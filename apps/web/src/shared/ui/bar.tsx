import type { Health } from '@rollcall/model';
import type { ReactNode } from 'react';

export interface Segment {
  tone: Health | 'remaining';
  size: number;
}

function styleOf(tone: Segment['tone']): string {
  if (tone === 'remaining') return 'bg-edge';
  return tone === 'unknown' ? 'border border-dashed border-muted' : 'bg-bar';
}

/** It repeats figures that are beside it in words, so screen readers skip it. */
export function Bar({ segments, title }: { segments: Segment[]; title?: string }): ReactNode {
  return (
    <span aria-hidden title={title} className="flex h-1.5 w-full gap-0.5">
      {segments
        .filter(({ size }) => size > 0)
        .map(({ tone, size }) => (
          <span
            key={tone}
            data-tone={tone}
            style={{ flexGrow: size }}
            className={`min-w-1 rounded-xs ${styleOf(tone)}`}
          />
        ))}
    </span>
  );
}
