import { Fragment, type ReactNode } from 'react';
import { utcMoment } from '../format/time.ts';
import { Age } from './age.tsx';

export function WhenAndWho({ at, who }: { at: string | null; who: string }): ReactNode {
  return (
    <>
      <p>
        {at ? <Age since={at} ago /> : 'At an unknown time'} by{' '}
        {who.split(/(?<=[:@/])/).map((part, place) => (
          <Fragment key={place}>
            {part}
            <wbr />
          </Fragment>
        ))}
      </p>
      {at && <p className="caption">{utcMoment(at)}</p>}
    </>
  );
}
