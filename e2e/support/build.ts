import { ensureBuilt } from '@rollcall/launcher/workspace';

/** Some tests run the bundle, which must not be older than the sources. */
export function setup(): Promise<void> {
  return ensureBuilt(process.env);
}
