import type { SourceOptions } from '../sources/sources.ts';
import type { SettingName, Settings } from './settings.ts';
import { UsageError } from './usage-error.ts';

const AZURE_DETAILS: SettingName[] = [
  'azure-token-file',
  'azure-cloud',
  'azure-endpoint',
  'azure-ca-file',
];

export async function sourceOptions(settings: Settings): Promise<SourceOptions> {
  const credential = settings['azure-credential'];
  const stray = AZURE_DETAILS.find((name) => settings[name] !== undefined);
  if (stray && !credential)
    throw new UsageError(`--${stray} does nothing without --azure-credential.`);
  return {
    kubeconfig: settings.kubeconfig,
    contexts: settings.context,
    namespaces: [...new Set(settings.namespace)],
    workloadAccess: settings['workload-access'],
    azure: credential && {
      credential,
      tokenFile: settings['azure-token-file'],
      cloud: settings['azure-cloud'],
      endpoint: settings['azure-endpoint'],
      caFile: settings['azure-ca-file'],
    },
  };
}
