import { Download } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  url: string;
  /** The file's name. */
  name: string;
  children: ReactNode;
}

export function DownloadLink({ url, name, children }: Props): ReactNode {
  return (
    <a href={url} download={name} className="button button-small">
      <Download size={13} /> {children}
    </a>
  );
}
