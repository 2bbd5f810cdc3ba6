import { isIPv6 } from 'node:net';

/** One IPv6 customer has a whole /64. Some proxies add the caller's port. */
export function networkOf(address: string): string {
  const bare = address.replace(/^\[(.*)\](:\d+)?$|^(?:::ffff:)?([\d.]+)(:\d+)?$/i, '$1$3').replace(/%.*/, '');
  if (!isIPv6(bare)) return bare;
  const [head = '', tail = ''] = new URL(`http://[${bare}]`).hostname.slice(1, -1).split('::');
  const [before, after] = [head, tail].map((part) => part.split(':').filter(Boolean)) as [string[], string[]];
  const zeros = Array<string>(8 - before.length - after.length).fill('0');
  return [...before, ...zeros, ...after].slice(0, 4).join(':');
}
