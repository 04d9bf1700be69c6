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
  if (a === b) return false;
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

/** Negative when `version` is the lower. Zero when either is unknown. */
export function compareVersions(version: string | null, other: string | null): number {
  const [one, two] = [parseVersion(version), parseVersion(other)];
  if (!one || !two) return 0;
  return one.major - two.major || one.minor - two.minor || (one.patch ?? 0) - (two.patch ?? 0);
}

/** How many minor versions a kubelet may be behind this control plane. */
export function allowedLag(controlPlane: string | null): number {
  return (parseVersion(controlPlane)?.minor ?? 0) >= 28 ? 3 : 2;
}
