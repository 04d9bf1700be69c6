// What an instance is called and what it runs, spelt in one way for every page, filter and export.

import type { Pool } from './fleet.ts';
import type { Instance } from './instance.ts';
import { bareVersion, imageVersion, naturally } from './words.ts';

/** As kubectl shows it, where it has joined. A scale set's Machine and VM are named otherwise. */
export function nodeNameOf({ name, node }: Instance): string {
  return node.name ?? name;
}

/** As in "2204gen2containerd 202611.09.0". */
export function imageOf({ vm }: Pick<Instance, 'vm'>): string | null {
  return vm.image && vm.imageVersion
    ? `${vm.image} ${vm.imageVersion}`
    : (vm.image ?? vm.imageVersion);
}

/** Whether `running.versions` speaks for every node. */
export function areVersionsSeen({ running }: Pool): boolean {
  return running.versions.length > 0 && !running.incomplete.includes('versions');
}

/** Its Node's or its Machine's, or else the one that a pool at rest is known to run throughout. */
export function versionOf({ node, machine }: Instance, pool: Pool): string | null {
  const { running, health } = pool;
  const own = node.version ?? machine.version;
  if (own || node.presence === 'absent' || health === 'rolling') return bareVersion(own);
  const isUniform = running.versions.length === 1 && areVersionsSeen(pool);
  return isUniform ? bareVersion(running.versions[0]) : null;
}

/** In lower case, since Azure varies the case of one image's name. Empty without a numbered version. */
export function imageNameOf(image: string): string {
  const version = imageVersion(image);
  if (!/^\d/.test(version)) return '';
  return image
    .slice(0, -version.length)
    .replace(/[ ·]+$/, '')
    .toLowerCase();
}

/** An image holds a kubelet, so only pools at the same Kubernetes version vouch for one. */
export function peersOf<One extends Pick<Pool, 'version'>>(
  chosen: readonly Pick<Pool, 'version'>[],
  fleet: readonly One[],
): One[] {
  const versions = new Set(chosen.map(({ version }) => bareVersion(version)));
  return fleet.filter(({ version }) => versions.has(bareVersion(version)));
}

/** The highest version of the same image among these, where that is above this one's. */
export function newerImage(image: string, running: readonly string[]): string | null {
  const name = imageNameOf(image);
  const kin = running.filter((one) => name !== '' && imageNameOf(one) === name);
  const highest = kin.map(imageVersion).sort(naturally).at(-1);
  return highest && naturally(highest, imageVersion(image)) > 0 ? highest : null;
}

const DATED_VERSIONS = [
  // AKS's Linux images, as in 202611.09.0.
  /^(20\d\d)(\d\d)\.(\d\d)\.\d+$/,
  // 2026.12.3.
  /^(20\d\d)\.(\d\d?)\.(\d\d?)$/,
  // Cluster API's and Canonical's, as in 130.3.20240717 and 22.04.202410020.
  /\.(20\d\d)(\d\d)(\d\d)\d?$/,
  // Windows, as in 20348.2966.241218.
  /^\d{5}\.\d+\.(\d\d)(\d\d)(\d\d)$/,
];

/** The day that an image's version names, if it names one. */
export function imageDateOf(image: string): string | null {
  const match = DATED_VERSIONS.map((form) => form.exec(imageVersion(image))).find(Boolean);
  const [, year = '', month = '', day = ''] = match ?? [];
  const date = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : null;
}
