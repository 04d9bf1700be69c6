import type { SourceOptions } from '../sources/sources.ts';
import type { SettingName, Settings } from './settings.ts';
import { UsageError } from './usage-error.ts';

/** Each of these settings, with the others that mean nothing without it. */
const DEPENDANTS: [SettingName, SettingName[]][] = [
  ['azure-credential', ['azure-token-file', 'azure-cloud', 'azure-endpoint', 'azure-ca-file']],
  ['spot-token-file', ['spot-account', 'spot-endpoint', 'spot-ca-file']],
];

export async function sourceOptions(settings: Settings): Promise<SourceOptions> {
  for (const [needed, dependants] of DEPENDANTS) {
    const stray = dependants.find((name) => settings[name] !== undefined);
    if (stray && !settings[needed])
      throw new UsageError(`--${stray} does nothing without --${needed}.`);
  }
  const credential = settings['azure-credential'];
  const spotTokenFile = settings['spot-token-file'];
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
    spot:
      spotTokenFile === undefined
        ? undefined
        : {
            tokenFile: spotTokenFile,
            account: settings['spot-account'],
            endpoint: settings['spot-endpoint'],
            caFile: settings['spot-ca-file'],
          },
  };
}
