import { expect, test } from 'vitest';
import { needsOf } from './needs.ts';
import { checkNeed } from './rights.ts';

/** As an API server answers a credential that holds these rules, each limited to some names or requests. */
function checkImpersonation(usage, resourceRules) {
  const client = { request: async () => ({ body: { status: { allowed: false, resourceRules } } }) };
  const needs = needsOf({
    resources: [],
    namespaces: [],
    stateNamespace: null,
    auth: 'oidc',
    ...usage,
  });
  return checkNeed(
    { client, user: 'rollcall' },
    needs.find(({ id }) => id === 'impersonate'),
  );
}

test('constrained impersonation passes, but not with object ids', async () => {
  const rules = [
    { verbs: ['impersonate:user-info'], resources: ['users', 'groups', 'userextras/oid'] },
  ];
  expect(await checkImpersonation({}, rules)).toMatchObject({ level: 'ok' });
  expect(await checkImpersonation({ sendsObjectIds: true }, rules)).toMatchObject({
    level: 'fail',
    fix: expect.stringContaining('--oidc-omit-object-id'),
  });
});

test('a grant that would make Rollcall an administrator says so, and how to narrow it', async () => {
  expect((await checkImpersonation({}, [])).fix).toMatch(/system:masters.*--resource-name/);
  expect((await checkImpersonation({ allowedGroups: ['ops'] }, [])).fix).not.toContain('masters');
});

test('pipelines need rights only when they are named, and only the first context judges tokens', () => {
  const rightsFor = (usage) =>
    needsOf({ resources: [], namespaces: [], stateNamespace: 'rollcall', auth: 'oidc', ...usage })
      .flatMap(({ rights }) => rights)
      .filter(({ resource }) => ['tokenreviews', 'serviceaccounts'].includes(resource));
  const serviceAccounts = ['ci/patcher'];
  const impersonate = { verb: 'impersonate', namespace: 'ci', name: 'patcher' };
  expect(rightsFor({})).toEqual([]);
  expect(rightsFor({ serviceAccounts })).toMatchObject([{ verb: 'create' }, impersonate]);
  expect(rightsFor({ serviceAccounts, stateNamespace: null })).toMatchObject([impersonate]);
});
