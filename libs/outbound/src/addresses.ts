import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** Whether an IP address is on the public internet. Every special-purpose range is not. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const ip = ipaddr.parse(address);
  if (ip.kind() === 'ipv4') return ip.range() === 'unicast';
  // An IPv6-only network reaches every IPv4 site this way, so the embedded address decides.
  if (ip.match(NAT64))
    return ipaddr.fromByteArray(ip.toByteArray().slice(12)).range() === 'unicast';
  return ip.range() === 'unicast' && ip.match(GLOBAL_IPV6);
}
