import { quoted } from '../../common/printable.ts';
import { isProjectAddress } from '../../common/room-id.ts';
import { badOption } from '../../protocol/errors.ts';

export const DEFAULT_URL = 'ws://127.0.0.1:9080';

/** Which real service an address belongs to, if any. */
export function serviceAt(url: string): 'scratch' | 'turbowarp' | undefined {
  const hostname = new URL(url).hostname.replace(/\.$/, '');
  if (hostname === 'clouddata.scratch.mit.edu') return 'scratch';
  return /^clouddata\.turbowarp\.(org|xyz)$/.test(hostname) ? 'turbowarp' : undefined;
}

/** Accepts `http://` for `ws://`, and no scheme at all. */
export function normalizeUrl(typed: string): string {
  const text = String(typed).trim();
  if (isProjectAddress(text)) {
    throw badOption(`${quoted(text)} is a project's address, not a cloud server's. Give it as the room.`);
  }
  // A bare domain name is a public server. Anything with a port, a number or one word is close at hand.
  const scheme = /^[\w.-]+\.[a-z]+(?<!\.local)(\/|$)/i.test(text) ? 'wss://' : 'ws://';
  const address = text.includes('://') ? text.replace(/^http/i, 'ws') : scheme + text;
  const url = /^\d*$/.test(text) || !URL.canParse(address) ? undefined : new URL(address);
  if (url?.protocol !== 'ws:' && url?.protocol !== 'wss:') {
    throw badOption(`${quoted(text)} is not a cloud server's address. Give one like ${DEFAULT_URL}.`);
  }
  if (url.username || url.password) throw badOption('The address must not hold a user name or a password.');
  return `${url.origin}${url.pathname === '/' ? '' : url.pathname}${url.search}`;
}
