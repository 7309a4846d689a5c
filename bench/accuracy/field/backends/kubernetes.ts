import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../files.js';
import { bin } from '../install.js';
import { conda } from '../packages.js';
import { dataFolder } from '../paths.js';
import { daemon, exec } from '../processes.js';
import type { Backend, Package, Snapshot, Stop } from '../types.js';
import { CLUSTER } from './kubernetes-objects.js';

const CONTROL_PLANE = conda('etcd=3.4.16', 'kubernetes-server=1.34.3');
const FOLDER = dataFolder('kubernetes');
const ETCD = 'http://127.0.0.1:2379';
const TOKEN = 'dummy-4f9c2b7e81d3a6c05e';
const KINDS = [
  'namespaces,nodes,pods,services,events,configmaps,secrets,serviceaccounts,persistentvolumeclaims',
  'deployments,replicasets,statefulsets,daemonsets,jobs,cronjobs,ingresses,roles,rolebindings,crds',
].join(',');

export const KUBECTL: Package = conda('kubernetes-client=1.34.3');
export const KUBECONFIG: string = join(FOLDER, 'kubeconfig');

/** Ours is a second copy, in case a server spoils the first. */
const kubectl = (args: string[], input?: string): Promise<string> =>
  exec(bin(KUBECTL, 'kubectl'), ['--kubeconfig', join(FOLDER, 'own-kubeconfig'), ...args], { input });

async function start(): Promise<Stop> {
  const stopEtcd = await daemon(
    bin(CONTROL_PLANE, 'etcd'),
    [
      ...[`--data-dir=${FOLDER}/etcd`, `--listen-client-urls=${ETCD}`, `--advertise-client-urls=${ETCD}`],
      '--listen-peer-urls=http://127.0.0.1:2380',
    ],
    () => fetch(`${ETCD}/health`),
  );
  const stopApi = await daemon(
    bin(CONTROL_PLANE, 'kube-apiserver'),
    [
      ...[`--etcd-servers=${ETCD}`, `--cert-dir=${FOLDER}/certs`, `--token-auth-file=${FOLDER}/tokens.csv`],
      ...['--bind-address=127.0.0.1', '--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none'],
      ...[`--service-account-key-file=${FOLDER}/key.pem`, `--service-account-signing-key-file=${FOLDER}/key.pem`],
      ...['--service-account-issuer=https://shop.example', '--service-cluster-ip-range=10.0.0.0/24'],
      '--disable-admission-plugins=ServiceAccount',
    ],
    () => kubectl(['get', '--raw', '/readyz']),
    // It keeps nothing of its own, and a polite stop takes many seconds.
    'SIGKILL',
  );
  return () => stopApi().then(stopEtcd);
}

async function snapshot(): Promise<Snapshot> {
  const { items }: { items: { kind: string; metadata: { name: string; namespace?: string } }[] } = JSON.parse(
    await kubectl(['get', KINDS, '--all-namespaces', '--output=json']),
  );
  const records = items
    // The API server writes there by itself.
    .filter(({ metadata }) => metadata.namespace !== 'kube-system')
    .map((one) => [`${one.kind} ${one.metadata.namespace ?? ''}/${one.metadata.name}`, JSON.stringify(one)]);
  return { ...Object.fromEntries(records), kubeconfig: readFileSync(KUBECONFIG, 'utf8') };
}

/** An API server with etcd. There is no kubelet, scheduler or metrics server. */
export const KUBERNETES: Backend = {
  name: 'kubernetes',
  packages: [CONTROL_PLANE, KUBECTL],
  async seed() {
    const cluster = { server: 'https://127.0.0.1:6443', 'certificate-authority': `${FOLDER}/certs/apiserver.crt` };
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'shop', cluster }],
      users: [{ name: 'admin', user: { token: TOKEN } }],
      contexts: [{ name: 'shop', context: { cluster: 'shop', user: 'admin' } }],
      'current-context': 'shop',
    };
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFiles(FOLDER, {
      kubeconfig: config,
      'own-kubeconfig': config,
      'tokens.csv': `${TOKEN},admin,1,system:masters\n`,
      'key.pem': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    });
    const stop = await start();
    await kubectl(['create', '--validate=false', '--filename=-'], JSON.stringify(CLUSTER));
    await stop();
  },
  start,
  snapshot,
};
