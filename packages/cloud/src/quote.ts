const LONGEST_QUOTE = 300;

/** Shortens another system's words and removes anything that could be a credential. */
export function quote(text: string, secret?: string): string {
  return (secret ? text.replaceAll(secret, '[hidden]') : text)
    .replaceAll(/eyJ[\w.-]{16,}/g, '[hidden]')
    .replaceAll(/\s+/g, ' ')
    .trim()
    .slice(0, LONGEST_QUOTE);
}
