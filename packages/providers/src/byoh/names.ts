export const GROUP = 'infrastructure.cluster.x-k8s.io';

export const BYO_HOST = `${GROUP}/ByoHost`;
export const BYO_MACHINE = `${GROUP}/ByoMachine`;
export const INSTALLER_CONFIG = `${GROUP}/K8sInstallerConfig`;

/** A label, whose value is `<namespace>.<name>`. */
export const CLAIMED_BY = `byoh.${GROUP}/byomachine-name`;
/** An annotation, whose value is empty. */
export const UNREGISTERING = `byoh.${GROUP}/unregistering`;
export const KUBERNETES_VERSION = `byoh.${GROUP}/k8sversion`;
