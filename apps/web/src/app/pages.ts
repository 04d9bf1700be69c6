// One chunk, which the fleet page and the wall do not wait for.
export { ActivityPage } from '../features/activity/activity-page.tsx';
export { ClusterPage } from '../features/cluster/cluster-page.tsx';
export { DisplaysPage } from '../features/displays/displays-page.tsx';
export { FindingsPage } from '../features/findings/findings-page.tsx';
export { HostsPage } from '../features/hosts/hosts-page.tsx';
export { PoolPage } from '../features/pools/pool-page.tsx';
export { PoolsPage } from '../features/pools/pools-page.tsx';
export { KindPage } from '../features/resources/kind-page.tsx';
export { ObjectPage } from '../features/resources/object-page.tsx';
export { ResourcesPage } from '../features/resources/resources-page.tsx';
export { VersionsPage } from '../features/versions/versions-page.tsx';
export { RollPage } from '../features/rolls/roll-page.tsx';
export { RollsPage } from '../features/rolls/rolls-page.tsx';
export { SourcesPage } from '../features/sources/sources-page.tsx';
