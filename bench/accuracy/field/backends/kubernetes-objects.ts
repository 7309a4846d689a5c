const NAMESPACES = ['shop', 'staging', 'monitoring'];
const APPS = ['web', 'cart', 'search', 'payments'];
const REPLICAS = 5;

/** No controller runs, so the pods of each deployment are written out too. */
function objectsOf(namespace: string, app: string): object[] {
  const labels = { app };
  const metadata = (name: string): object => ({ name, namespace, labels });
  const spec = { containers: [{ name: app, image: `images.shop.example/${app}:1.4.2` }] };
  const pods = Array.from({ length: REPLICAS }, (_, index) => `${app}-${index}`);
  return [
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: metadata(app),
      spec: { replicas: REPLICAS, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
    },
    { apiVersion: 'v1', kind: 'Service', metadata: metadata(app), spec: { selector: labels, ports: [{ port: 80 }] } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: metadata(app), data: { LOG_LEVEL: 'info' } },
    ...pods.map((name) => ({ apiVersion: 'v1', kind: 'Pod', metadata: metadata(name), spec })),
    {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: metadata(`${app}-0.unscheduled`),
      involvedObject: { apiVersion: 'v1', kind: 'Pod', name: `${app}-0`, namespace },
      type: 'Warning',
      reason: 'FailedScheduling',
      message: 'No nodes are available to schedule pods',
      firstTimestamp: '2025-03-01T10:00:00Z',
      lastTimestamp: '2025-03-01T10:00:00Z',
      count: 1,
    },
  ];
}

/** 60 pods in 3 namespaces. */
export const CLUSTER: object = {
  apiVersion: 'v1',
  kind: 'List',
  items: NAMESPACES.flatMap((name) => [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
    ...APPS.flatMap((app) => objectsOf(name, app)),
  ]),
};
