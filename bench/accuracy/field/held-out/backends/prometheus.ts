import { join } from 'node:path';
import { snapshotFiles, writeFiles } from '../../files.js';
import { bin } from '../../install.js';
import { conda } from '../../packages.js';
import { dataFolder } from '../../paths.js';
import { daemon } from '../../processes.js';
import type { Backend } from '../../types.js';

const PACKAGE = conda('prometheus=2.34.0');
const FOLDER = dataFolder('prometheus');
const SETTINGS = join(FOLDER, 'settings');

export const PROMETHEUS_ADDRESS = '127.0.0.1:9090';

/** Metrics about scraping appear only with the second scrape. */
async function scrapedTwice(): Promise<void> {
  const reply = await fetch(
    `http://${PROMETHEUS_ADDRESS}/api/v1/query?query=prometheus_target_interval_length_seconds`,
  );
  const { data } = (await reply.json()) as { data: { result: unknown[] } };
  if (data.result.length === 0) throw new Error('Prometheus has no samples yet.');
}

/** A Prometheus that scrapes itself, which gives some 250 real metrics. */
export const PROMETHEUS: Backend = {
  name: 'prometheus',
  packages: [PACKAGE],
  start() {
    const job = { job_name: 'prometheus', static_configs: [{ targets: [PROMETHEUS_ADDRESS] }] };
    writeFiles(SETTINGS, { 'prometheus.yml': { global: { scrape_interval: '2s' }, scrape_configs: [job] } });
    const args = [
      `--config.file=${join(SETTINGS, 'prometheus.yml')}`,
      `--storage.tsdb.path=${join(FOLDER, 'samples')}`,
      `--web.listen-address=${PROMETHEUS_ADDRESS}`,
    ];
    return daemon(bin(PACKAGE, 'prometheus'), args, scrapedTwice);
  },
  // Samples change by themselves, and the API that could delete them is off.
  snapshot: async () => snapshotFiles(SETTINGS),
};
