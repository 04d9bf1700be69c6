import { ManualClock } from '@rollcall/clock/manual';
import { afterEach, expect, test, vi } from 'vitest';
import { AzureConfigError, connectAzure } from './index.ts';
import { cloudAddresses } from './options.ts';

const deps = { clock: new ManualClock(), onChange() {}, onSources() {} };

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ credential: 'token-file' }, '--azure-token-file'],
  [{ credential: 'token-file', tokenFile: '/no/such/file' }, '--azure-token-file cannot be used'],
  [{ credential: 'cli', tokenFile: 'token' }, '--azure-credential token-file'],
  [{ credential: 'cli', endpoint: 'http://127.0.0.1' }, '--azure-endpoint'],
  [{ credential: 'cli', endpoint: 'https://127.0.0.1/path' }, '--azure-endpoint'],
  [{ credential: 'cli', caFile: import.meta.filename }, '--azure-ca-file'],
  [{ credential: 'client-secret' }, 'AZURE_CLIENT_SECRET'],
  [{ credential: 'workload-identity' }, 'AZURE_FEDERATED_TOKEN_FILE'],
])('%o is refused, naming %s', async (options, name) => {
  vi.stubEnv('AZURE_TENANT_ID', 'tenant');
  vi.stubEnv('AZURE_CLIENT_ID', 'client');
  vi.stubEnv('AZURE_CLIENT_SECRET', undefined);
  vi.stubEnv('AZURE_FEDERATED_TOKEN_FILE', undefined);
  const error = await connectAzure(options, deps).catch((error) => error);
  expect(error).toBeInstanceOf(AzureConfigError);
  expect(error.message).toContain(name);
});

test('a sovereign cloud has its own scope and authority, whatever the endpoint', () => {
  expect(
    cloudAddresses({ credential: 'cli', cloud: 'china', endpoint: 'https://127.0.0.1:8443/' }),
  ).toEqual({
    endpoint: 'https://127.0.0.1:8443',
    scope: 'https://management.chinacloudapi.cn/.default',
    authorityHost: 'https://login.chinacloudapi.cn',
    portalUrl: 'https://portal.azure.cn',
  });
});
