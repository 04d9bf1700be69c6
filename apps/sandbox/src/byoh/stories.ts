import { LABEL, MACHINE, MACHINE_DEPLOYMENT } from '../cluster-api/kinds.ts';
import { withMetadata, withoutFinalizer, withSpec } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { DAY, type History, HOUR, MINUTE } from '../seed/history.ts';
import type { Site } from '../seed/sites.ts';
import { FINALIZER } from './byo-machine.ts';
import { AGENT_STOPPED, BYO_HOST, BYO_MACHINE, type ByoHost, MACHINE_LABEL } from './kinds.ts';
import { createHostCluster } from './seed.ts';

export function seedCluster(history: History, site: Site, ordinal: number): void {
  history.ago(site.ageMs, (world) => createHostCluster(world, site));
  if (ordinal === 1) shortOfAHost(history, site);
}

/** Two mishaps use up the spare workers, so a scale-up has nothing to take. */
function shortOfAHost(history: History, site: Site): void {
  const { namespace } = site;
  const workerAt = (world: World, position: number): [ByoHost, string] => {
    const hosts = world.labelled(BYO_HOST, namespace, LABEL.cluster, site.name);
    const host = hosts
      .filter(({ metadata }) => metadata.labels?.role === 'worker')
      .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))[position];
    const machineName = host?.metadata.labels?.[MACHINE_LABEL]?.slice(namespace.length + 1);
    if (!host || !machineName) throw new Error(`${site.name} has too few workers.`);
    return [host, machineName];
  };

  // Someone forces a ByoMachine away, so that its host is never told.
  history.ago(2 * DAY, (world) => {
    const [, name] = workerAt(world, 0);
    const byoMachine = world.get(BYO_MACHINE, namespace, name);
    const machine = world.get(MACHINE, namespace, name);
    if (!byoMachine || !machine) return;
    world.update(withoutFinalizer(byoMachine, FINALIZER));
    world.delete(byoMachine);
    world.delete(machine);
  });
  history.ago(3 * HOUR, (world) => {
    const [host, name] = workerAt(world, 1);
    const annotations = { ...host.metadata.annotations, [AGENT_STOPPED]: '' };
    world.update(withMetadata(host, { annotations }));
    const machine = world.get(MACHINE, namespace, name);
    if (machine) world.delete(machine);
  });
  history.ago(35 * MINUTE, (world) => {
    const deployment = world.get(MACHINE_DEPLOYMENT, namespace, `${site.name}-workers`);
    if (deployment) world.update(withSpec(deployment, { replicas: 4 }));
  });
}
