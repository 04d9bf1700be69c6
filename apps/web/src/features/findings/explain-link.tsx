import type { ReactNode } from 'react';
import { HelpLink } from '../../shared/ui/help-link.tsx';

/** Opens the finding's entry in the manual. */
export function ExplainLink({ code }: { code: string }): ReactNode {
  return <HelpLink page="findings" anchor={code} />;
}
