export interface Version {
  major: number;
  minor: number;
  patch: number | null;
}

export function parseVersion(version: string | null): Version | null {
  const match = /^v?(\d+)\.(\d+)(?:\.(\d+))?/.exec(version ?? '');
  if (!match) return null;
  const [, major, minor, patch] = match;
  return { major: Number(major), minor: Number(minor), patch: patch ? Number(patch) : null };
}

/** False when either is unknown. A version without a patch matches every patch. */
export function versionsDiffer(a: string | null, b: string | null): boolean {
  const [one, other] = [parseVersion(a), parseVersion(b)];
  if (!one || !other) return false;
  const patchDiffers = one.patch !== null && other.patch !== null && one.patch !== other.patch;
  return one.major !== other.major || one.minor !== other.minor || patchDiffers;
}

/** How many minor versions `version` is ahead of `other`. */
export function minorsAhead(version: string | null, other: string | null): number | null {
  const [one, two] = [parseVersion(version), parseVersion(other)];
  return one && two && one.major === two.major ? one.minor - two.minor : null;
}
