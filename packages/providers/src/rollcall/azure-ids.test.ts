import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinKey, parseComputeId, portalLink } from './azure-ids.ts';

const SEEDED = { seed: 7655, numRuns: 500 };
const PORTAL = 'https://portal.example';

const name = fc.string({
  unit: fc.constantFrom(...'aZ0-_.()é%?# \n'.split(''), 'virtualMachines', 'providers', '\ud800'),
  minLength: 1,
});
const parts = fc
  .record({
    subscriptionId: name,
    resourceGroup: name,
    scaleSet: fc.option(name, { freq: 2 }),
    vm: fc.option(name, { freq: 2 }),
  })
  .filter(({ scaleSet, vm }) => scaleSet !== null || vm !== null);
const prefix = fc.constantFrom('/', 'azure:///', 'azure:////');

function pathOf({ subscriptionId, resourceGroup, scaleSet, vm }) {
  const set = scaleSet === null ? '' : `/virtualMachineScaleSets/${scaleSet}`;
  const machine = vm === null ? '' : `/virtualMachines/${vm}`;
  return `subscriptions/${subscriptionId}/resourceGroups/${resourceGroup}/providers/Microsoft.Compute${set}${machine}`;
}

test('an id gives back its parts, and one key in any spelling', async () => {
  const property = fc.property(parts, prefix, prefix, (given, one, other) => {
    expect(parseComputeId(one + pathOf(given))).toMatchObject({ ...given });
    expect(joinKey(other + pathOf(given).toUpperCase())).toBe(joinKey(one + pathOf(given)));
  });
  await fc.assert(property, SEEDED);
});

test('a damaged id is refused or read whole, and never joins the machine that it was', async () => {
  const damage = fc.constantFrom('/', '//', '/x', '/../', 'x', '\0', '\n', 'İ', '?', '%2f');
  const property = fc.property(parts, fc.nat(), damage, (given, place, extra) => {
    const path = pathOf(given);
    const at = 1 + (place % path.length);
    const damaged = `${path.slice(0, at)}${extra}${path.slice(at)}`;
    const read = parseComputeId(`azure:///${damaged}`);
    expect(read ? pathOf(read) : damaged).toBe(damaged);
    expect(joinKey(`azure:///${damaged}`)).not.toBe(joinKey(`azure:///${path}`));
  });
  await fc.assert(property, SEEDED);
});

test("no id leads a link away from the portal's page", async () => {
  const property = fc.property(parts, (given) => {
    const { origin, pathname, search, hash } = new URL(portalLink(PORTAL, `/${pathOf(given)}`));
    expect([origin, pathname, search]).toEqual([PORTAL, '/', '']);
    expect(decodeURIComponent(hash)).toBe(`#resource/${pathOf(given)}`.toWellFormed());
  });
  await fc.assert(property, SEEDED);
});
