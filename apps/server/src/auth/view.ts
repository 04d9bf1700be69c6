import type { Source } from '@rollcall/model';
import type { FleetObject } from '@rollcall/providers';
import type { FleetReader } from '../fleet/fleet.ts';
import { FleetLens } from '../fleet/lens.ts';
import type { ObjectStore } from '../fleet/object-store.ts';
import type { Sources } from '../sources/sources.ts';
import type { Access, Origin, RollOrigins } from './access.ts';
import { FULL_SIGHT, type Sight } from './sight.ts';
import { visibleSources } from './visible-sources.ts';

/** All that can be read with one set of rights. Everyone who has those rights shares it. */
export interface View {
  sight: Sight;
  fleet: FleetReader;
  store: Pick<ObjectStore, 'byId' | 'byKey'>;
  sources(): Source[];
  sees(origin: Origin): boolean;
  /** A roll's reason and events speak of all its pools, so it takes the right to see each. */
  seesRoll(roll: RollOrigins & { begunElsewhere?: boolean }): boolean;
}

export function createView(sight: Sight, sources: Sources, access: Access): View {
  const { store } = sources;
  if (sight === FULL_SIGHT) {
    const always = (): boolean => true;
    const filters = { sees: always, seesRoll: always };
    return { sight, fleet: sources.fleet, store, sources: () => sources.rows(), ...filters };
  }
  const fleet = new FleetLens(sources.fleet, store, (object) => sight.sees(object));
  const ifSeen = (object: FleetObject | undefined): FleetObject | undefined =>
    object && sight.sees(object) ? object : undefined;
  const sees = (origin: Origin): boolean => {
    const places = access.placesOf(origin);
    return places.length > 0 && places.every((place) => sight.sees(place));
  };
  // A roll that was begun elsewhere is read off its pool's Machines, and has no record of its own.
  const seesMachines = ({ poolId }: Origin): boolean =>
    (sources.fleet.pool(poolId ?? '')?.draft.members ?? []).every(
      ({ machine }) => !machine || sight.sees(machine),
    );
  return {
    sight,
    fleet,
    store: { byId: (id) => ifSeen(store.byId(id)), byKey: (key) => ifSeen(store.byKey(key)) },
    sources: () => visibleSources(sources.rows(), sight, fleet.wanted()),
    sees,
    seesRoll: ({ pools, begunElsewhere }) =>
      pools.length > 0 && pools.every(sees) && (!begunElsewhere || pools.every(seesMachines)),
  };
}
