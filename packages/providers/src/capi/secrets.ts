/** Lists of `{name, value}` in v1beta2, and plain maps before it. */
function argumentValues(field: string): string[] {
  return [`spec.**.${field}.*`, `spec.**.${field}.*.value`];
}

/** Matched at any depth, because KubeadmConfig, the control plane and their templates all embed it. */
export const KUBEADM_SECRETS = [
  'spec.**.files.*.content',
  'spec.**.users.*.passwd',
  'spec.**.bootCommands.*',
  'spec.**.preKubeadmCommands.*',
  'spec.**.postKubeadmCommands.*',
  'spec.**.ignition.**.additionalConfig',
  // v1alpha3's schema makes this an object.
  'spec.**.bootstrapTokens.*.token.**',
  'spec.**.discovery.tlsBootstrapToken',
  'spec.**.discovery.bootstrapToken.token',
  'spec.**.kubeConfig.user.authProvider.config.**',
  'spec.**.kubeConfig.user.exec.args.*',
  'spec.**.kubeConfig.user.exec.env.*.value',
  ...['extraArgs', 'kubeletExtraArgs', 'extraEnvs'].flatMap(argumentValues),
  'status.bootstrapData',
];

export const BOOTSTRAP_DATA = ['spec.**.bootstrap.data'];

export const TOPOLOGY_SECRETS = [
  'spec.topology.variables.*.value.**',
  'spec.topology.**.overrides.*.value.**',
];

export const CLASS_SECRETS = [
  'spec.patches.*.definitions.*.jsonPatches.*.value.**',
  'spec.patches.*.definitions.*.jsonPatches.*.valueFrom.template',
  'spec.patches.*.external.settings.**',
  '**.openAPIV3Schema.**.default.**',
];
