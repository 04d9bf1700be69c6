import {
  createRootRoute,
  createRoute,
  createRouter,
  lazyRouteComponent,
} from '@tanstack/react-router';
import { ActivityPage } from '../features/activity/activity-page.tsx';
import { ClusterPage } from '../features/cluster/cluster-page.tsx';
import { FindingsPage } from '../features/findings/findings-page.tsx';
import { FleetPage } from '../features/fleet/fleet-page.tsx';
import { HostsPage } from '../features/hosts/hosts-page.tsx';
import { PoolPage } from '../features/pools/pool-page.tsx';
import { PoolsPage } from '../features/pools/pools-page.tsx';
import { KindPage } from '../features/resources/kind-page.tsx';
import { ObjectPage } from '../features/resources/object-page.tsx';
import { ResourcesPage } from '../features/resources/resources-page.tsx';
import { RollPage } from '../features/rolls/roll-page.tsx';
import { RollsPage } from '../features/rolls/rolls-page.tsx';
import { SourcesPage } from '../features/sources/sources-page.tsx';
import { parseUrlState, stringifyUrlState, type UrlState } from '../shared/state/url-state.ts';
import { Crashed, LoadingEditor, NoSuchPage } from './fallbacks.tsx';
import { Shell } from './shell.tsx';

const root = createRootRoute({
  component: Shell,
  validateSearch: (search) => search as UrlState,
});
const getParentRoute = (): typeof root => root;

const routes = [
  createRoute({ getParentRoute, path: '/', component: FleetPage }),
  createRoute({ getParentRoute, path: '/clusters/$id', component: ClusterPage }),
  createRoute({ getParentRoute, path: '/pools', component: PoolsPage }),
  createRoute({ getParentRoute, path: '/pools/$id', component: PoolPage }),
  createRoute({ getParentRoute, path: '/findings', component: FindingsPage }),
  createRoute({ getParentRoute, path: '/rolls', component: RollsPage }),
  createRoute({ getParentRoute, path: '/rolls/$id', component: RollPage }),
  createRoute({ getParentRoute, path: '/activity', component: ActivityPage }),
  createRoute({ getParentRoute, path: '/hosts', component: HostsPage }),
  createRoute({ getParentRoute, path: '/sources', component: SourcesPage }),
  createRoute({ getParentRoute, path: '/resources', component: ResourcesPage }),
  createRoute({ getParentRoute, path: '/resources/$kindId', component: KindPage }),
  createRoute({ getParentRoute, path: '/objects/$id', component: ObjectPage }),
  createRoute({
    getParentRoute,
    path: '/objects/$id/edit',
    component: lazyRouteComponent(() => import('../features/editor/edit-page.tsx'), 'EditPage'),
    pendingComponent: LoadingEditor,
    pendingMs: 100,
    pendingMinMs: 0,
  }),
];

export const router = createRouter({
  routeTree: root.addChildren(routes),
  basepath: new URL(document.baseURI).pathname,
  parseSearch: parseUrlState,
  stringifySearch: stringifyUrlState,
  scrollRestoration: true,
  defaultRemountDeps: ({ params }) => params,
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NoSuchPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
