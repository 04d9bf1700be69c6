import { installFromCondaForge } from '@rollcall/launcher/conda';
import {
  lookUp,
  NotFoundError,
  requireVariable,
  type Surroundings,
} from '@rollcall/launcher/look-up';
import { findProgram, requireProgram } from '@rollcall/launcher/path';
import { envtestArchive, type EnvtestArchive, installEnvtest } from './envtest.ts';

export interface ControlPlaneBinaries {
  apiServer: string;
  etcd: string;
  controllerManager: string | null;
}

/** Its message says what was tried, and why each failed. */
export class NoControlPlaneError extends NotFoundError {}

const CONDA_ENVIRONMENT = {
  name: 'kubernetes-server-1.34',
  packages: ['kubernetes-server=1.34', 'etcd'],
};

/** Finds the programs of a control plane, installing them into the per-user cache if need be. */
export function findControlPlaneBinaries(
  log: (line: string) => void,
): Promise<ControlPlaneBinaries> {
  const archive = (): EnvtestArchive => envtestArchive(process.platform, process.arch);
  return lookUpControlPlane({ env: process.env, log }, archive);
}

export async function lookUpControlPlane(
  surroundings: Surroundings,
  archive: () => EnvtestArchive,
): Promise<ControlPlaneBinaries> {
  const { env, log } = surroundings;
  const binaries = await lookUp('kube-apiserver and etcd', {
    KUBEBUILDER_ASSETS: () => binariesIn(requireVariable('KUBEBUILDER_ASSETS', env)),
    PATH: () => binariesIn(env.PATH),
    'conda-forge': async () =>
      binariesIn(await installFromCondaForge(CONDA_ENVIRONMENT, surroundings)),
    'the envtest archive': async () => binariesIn(await installEnvtest(archive(), surroundings)),
  }).catch((error: Error) => {
    throw new NoControlPlaneError(error.message);
  });
  if (!binaries.controllerManager) {
    log(
      `There is no kube-controller-manager with ${binaries.apiServer}. Without it, Deployments create no Pods, disruption budgets are not computed, and deleting an owner or a namespace leaves its objects behind.`,
    );
  }
  return binaries;
}

function binariesIn(searchPath: string | undefined): ControlPlaneBinaries {
  return {
    apiServer: requireProgram(['kube-apiserver'], searchPath),
    etcd: requireProgram(['etcd'], searchPath),
    controllerManager: findProgram(['kube-controller-manager'], searchPath) ?? null,
  };
}
