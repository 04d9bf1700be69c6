import type { Resource } from '@rollcall/kube';
import { CONFIG_MAPS, LEASES, SECRETS } from '@rollcall/kube';
import { kindOf, typeOf } from '@rollcall/providers';
import { GROUP_MEMBER } from '../../access/rights/reviewer.ts';
import type { Right } from '../../lib/grant-commands.ts';

/** Rights that serve one purpose. */
export interface Need {
  /** Part of the name of the role that would grant it. */
  id: string;
  purpose: string;
  without: 'warn' | 'fail';
  rights: Right[];
  /** What to do before granting them. */
  first?: string;
}

/** How `serve` would use one API server. */
export interface Usage {
  resources: readonly Resource[];
  namespaces: readonly string[];
  /** Null unless it is the first, which keeps the records and judges tokens. */
  stateNamespace: string | null;
  auth: 'local' | 'proxy' | 'oidc';
  allowedGroups?: readonly string[] | undefined;
  /** The pipelines that are let in by name, each as `NAMESPACE/NAME`. */
  serviceAccounts?: readonly string[] | undefined;
  /** Its users come from Entra ID. */
  sendsObjectIds?: boolean;
  readOnly: boolean;
  countsReplicas: boolean;
}

type Target = Pick<Resource, 'group' | 'plural' | 'namespaced'>;

const cluster = (plural: string, group: string = ''): Target => ({
  group,
  plural,
  namespaced: false,
});

function rightsOn(
  targets: readonly Target[],
  verbs: readonly string[],
  namespaces: readonly string[] = [],
  name?: string,
): Right[] {
  return targets.flatMap(({ group, plural: resource, namespaced }) =>
    (namespaced && namespaces.length > 0 ? namespaces : [undefined]).flatMap((namespace) =>
      verbs.map((verb) => ({ verb, group, resource, namespace, name })),
    ),
  );
}

export function needsOf(usage: Usage): Need[] {
  const { resources, namespaces, auth } = usage;
  const read = (namespaced: boolean): Right[] =>
    rightsOn(
      resources.filter((one) => one.namespaced === namespaced),
      ['get', 'list', 'watch'],
      namespaces,
    );
  const needs: Need[] = [
    { id: 'read', purpose: 'read the fleet', without: 'fail', rights: read(true) },
    {
      id: 'read-cluster',
      purpose: 'read cluster-scoped kinds',
      without: namespaces.length > 0 ? 'warn' : 'fail',
      rights: read(false),
    },
    {
      id: 'identity',
      purpose: "keep ids stable when the API server's address changes",
      without: 'warn',
      rights: rightsOn([cluster('namespaces')], ['get'], [], 'kube-system'),
    },
    ...(auth === 'local' ? actingAsItself(usage) : actingAsUsers(usage)),
    ...admittingPipelines(usage),
    ...keepingRecords(usage),
  ];
  return needs.filter(({ rights }) => rights.length > 0);
}

function actingAsUsers({ allowedGroups, sendsObjectIds }: Usage): Need[] {
  const reviews = cluster('subjectaccessreviews', 'authorization.k8s.io');
  const impersonate = (target: Target, name?: string): Right[] =>
    rightsOn([target], ['impersonate'], [], name);
  // The API server adds this group itself, so it is never sent.
  const groups = allowedGroups?.filter((name) => name !== 'system:authenticated') ?? [undefined];
  return [
    {
      id: 'review',
      purpose: 'ask what each user may see',
      without: 'fail',
      rights: rightsOn([reviews], ['create']),
    },
    {
      id: 'impersonate',
      purpose: 'act as each user',
      without: 'fail',
      rights: [
        ...impersonate(cluster('users')),
        ...groups.flatMap((name) => impersonate(cluster('groups'), name)),
        ...(sendsObjectIds ? impersonate(cluster('userextras/oid', 'authentication.k8s.io')) : []),
      ],
    },
    {
      id: 'share-reviews',
      purpose: 'check rights once for all members of a group',
      without: 'warn',
      rights: impersonate(cluster('users'), GROUP_MEMBER),
    },
  ];
}

function admittingPipelines({ serviceAccounts = [], stateNamespace }: Usage): Need[] {
  const judgesTokens = serviceAccounts.length > 0 && stateNamespace !== null;
  const reviews = judgesTokens ? [cluster('tokenreviews', 'authentication.k8s.io')] : [];
  const accounts = { group: '', plural: 'serviceaccounts', namespaced: true };
  return [
    {
      id: 'tokens',
      purpose: "check pipelines' tokens",
      without: 'fail',
      rights: rightsOn(reviews, ['create']),
    },
    ...serviceAccounts.map((account): Need => {
      const [namespace = '', name] = account.split('/');
      return {
        id: 'pipeline',
        purpose: `act as the ServiceAccount ${account}`,
        first: `create the namespace ${namespace} if it is missing`,
        without: 'fail',
        rights: rightsOn([accounts], ['impersonate'], [namespace], name),
      };
    }),
  ];
}

function actingAsItself({ resources, namespaces, readOnly }: Usage): Need[] {
  const editable = readOnly ? [] : resources.filter((one) => !kindOf(typeOf(one))?.readOnly);
  const templates = editable.filter((one) => kindOf(typeOf(one))?.cloneFields);
  const machines = editable.filter(({ kind }) => kind === 'Machine');
  const events = { group: '', plural: 'events', namespaced: true };
  const optional = (id: string, purpose: string, rights: Right[]): Need => ({
    id,
    purpose,
    without: 'warn',
    rights,
  });
  return [
    optional('events', 'show events', rightsOn([events], ['list'], namespaces)),
    optional('edit', 'edit and roll', rightsOn(editable, ['patch'], namespaces)),
    optional('copy', 'copy templates', rightsOn(templates, ['create'], namespaces)),
    optional('replace', 'replace Machines one by one', rightsOn(machines, ['delete'], namespaces)),
  ];
}

function keepingRecords({ stateNamespace, auth, readOnly, countsReplicas }: Usage): Need[] {
  if (stateNamespace === null) return [];
  const here = [stateNamespace];
  // Sign-ins and display tokens are records too.
  const writes = !readOnly || auth !== 'local';
  const changes = ['create', 'update', 'delete'];
  const leaseVerbs = [
    ...(!readOnly || countsReplicas ? ['get', ...changes] : []),
    ...(countsReplicas ? ['list'] : []),
  ];
  return [
    {
      id: 'records',
      purpose: `${writes ? 'keep' : 'read'} its records in the namespace ${stateNamespace}`,
      first: `create the namespace ${stateNamespace} if it is missing`,
      without: auth === 'local' ? 'warn' : 'fail',
      rights: [
        ...rightsOn([CONFIG_MAPS], ['get', 'list', 'watch', ...(writes ? changes : [])], here),
        ...rightsOn([SECRETS], ['get'], here, 'rollcall-signing-key'),
        ...rightsOn([SECRETS], writes ? ['create'] : [], here),
        ...rightsOn([LEASES], leaseVerbs, here),
      ],
    },
  ];
}
