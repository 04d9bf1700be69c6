import { type Reference, referenceTo } from '../capi/references.ts';
import { text } from '../core/json.ts';
import type { FleetObject } from '../core/object.ts';
import type { FleetView } from '../core/view.ts';
import { classNameOf } from './grouping.ts';
import { CLOUD_PROFILE, MACHINE_CLASS, NAMESPACED_PROFILE } from './names.ts';

export function profileNameOf(shoot: unknown): string | null {
  return text(shoot, 'spec.cloudProfile.name', 'spec.cloudProfileName');
}

export function profileReference(
  view: FleetView,
  shoot: FleetObject | undefined,
): Reference | null {
  const name = profileNameOf(shoot);
  if (!shoot || !name) return null;
  return text(shoot, 'spec.cloudProfile.kind') === 'NamespacedCloudProfile'
    ? referenceTo(view, shoot, NAMESPACED_PROFILE, name)
    : referenceTo(view, shoot, CLOUD_PROFILE, name, null);
}

/** Null for the provider-specific classes of old releases, which are not watched. */
export function classReference(view: FleetView, object: FleetObject): Reference | null {
  const name = classNameOf(object);
  const kind = text(object, 'spec.template.spec.class.kind', 'spec.class.kind');
  return name && kind === 'MachineClass' ? referenceTo(view, object, MACHINE_CLASS, name) : null;
}
