import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';

export interface Destination {
  host: string;
  port: number;
}

const PRIVATE = new BlockList();
for (const range of [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '224.0.0.0/3',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]) {
  const [network = '', prefix] = range.split('/');
  PRIVATE.addSubnet(network, Number(prefix), isIP(network) === 6 ? 'ipv6' : 'ipv4');
}

export const isPrivateAddress = (address: string): boolean =>
  PRIVATE.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4') ||
  Object.values(networkInterfaces()).some((own) => own?.some((one) => one.address === address));
export const isLoopback = (host: string): boolean => ['localhost', '127.0.0.1', '::1'].includes(host);

/** Reads `host` or `host:port` as a URL would, so that every spelling of an address is the same. The port is 0 if left out. */
export function parseHost(text: string): Destination | null {
  if (!/^[^/@?#\s]+$/.test(text) || !URL.canParse(`http://${text}`)) return null;
  const host = new URL(`http://${text}`).hostname.replace(/^\[|\]$|\.$/g, '');
  return { host, port: Number(/:(\d+)$/.exec(text)?.[1] ?? 0) };
}

export function matchesHost(patterns: string[], { host, port }: Destination): boolean {
  return patterns.some((pattern) => {
    const wanted = parseHost(pattern.replace(/^\*\./, ''));
    if (!wanted || (wanted.port !== 0 && wanted.port !== port)) return false;
    if (pattern.startsWith('*.')) return host.endsWith(`.${wanted.host}`);
    return wanted.host === host || (isLoopback(wanted.host) && isLoopback(host));
  });
}
