import { join } from 'node:path';

export const FILES = { ca: 'ca.crt', cert: 'server.crt', key: 'server.key', tokens: 'tokens.csv' };

export function etcdFlags(folder: string, clientPort: number, peerPort: number): string[] {
  return [
    `--data-dir=${join(folder, `etcd-${clientPort}`)}`,
    `--listen-client-urls=http://127.0.0.1:${clientPort}`,
    `--advertise-client-urls=http://127.0.0.1:${clientPort}`,
    `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
    `--initial-advertise-peer-urls=http://127.0.0.1:${peerPort}`,
    `--initial-cluster=default=http://127.0.0.1:${peerPort}`,
    // A lone member still waits out an election before it serves, and each heartbeat wakes it.
    '--heartbeat-interval=100',
    '--election-timeout=500',
    '--unsafe-no-fsync',
  ];
}

export function apiServerFlags(folder: string, port: number, etcdPort: number): string[] {
  return [
    `--etcd-servers=http://127.0.0.1:${etcdPort}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--service-cluster-ip-range=10.96.0.0/24',
    `--cert-dir=${folder}`,
    `--tls-cert-file=${join(folder, FILES.cert)}`,
    `--tls-private-key-file=${join(folder, FILES.key)}`,
    `--client-ca-file=${join(folder, FILES.ca)}`,
    `--token-auth-file=${join(folder, FILES.tokens)}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://localhost',
    `--service-account-key-file=${join(folder, FILES.cert)}`,
    `--service-account-signing-key-file=${join(folder, FILES.key)}`,
    '--disable-admission-plugins=ServiceAccount',
    '--enable-priority-and-fairness=false',
    '--profiling=false',
  ];
}

export function controllerManagerFlags(kubeconfigPath: string): string[] {
  return [
    `--kubeconfig=${kubeconfigPath}`,
    '--controllers=disruption,garbagecollector,replicaset,deployment,daemonset,namespace',
    '--secure-port=0',
    '--leader-elect=false',
    '--kube-api-qps=200',
    '--kube-api-burst=200',
  ];
}
