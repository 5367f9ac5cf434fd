import { badOption } from '../../../protocol/errors.ts';
import { serviceAt } from '../../client/address.ts';

export const SESSION_VARIABLE = 'SCRATCH_SESSION_ID';

export interface Credentials {
  version: string;
  contact?: string | undefined;
  /** The value of the `scratchsessionsid` cookie. */
  sessionId?: string | undefined;
}

/** The headers that a server's rules ask for. The login goes to Scratch alone, and only over TLS. */
export function headersFor(
  url: string,
  { version, contact, sessionId }: Credentials,
): Record<string, string> {
  const service = serviceAt(url);
  if (contact !== undefined && !/^[ -~]{1,200}$/.test(contact)) {
    throw badOption('The contact must be one line of ASCII, such as the address of your Scratch profile.');
  }
  if (service === 'turbowarp' && !contact) {
    throw badOption(
      "TurboWarp's rules ask bots for a contact. Give one, such as your Scratch profile's address.",
    );
  }
  const headers = { 'User-Agent': `cloudpost/${version}${contact ? ` (contact: ${contact})` : ''}` };
  if (service !== 'scratch') return headers;

  const { protocol, port } = new URL(url);
  if (protocol !== 'wss:' || port !== '') {
    throw badOption('The Scratch login is sent only to wss://clouddata.scratch.mit.edu. Use that address.');
  }
  // People copy the cookie with or without its name and its quotes.
  const session = /^(?:scratchsessionsid=)?"?([!#-+\--:<-~]+)"?;?$/.exec(sessionId?.trim() ?? '')?.[1];
  if (!session) {
    throw badOption(
      `Scratch needs a login. Set ${SESSION_VARIABLE} to the value of your scratchsessionsid cookie.`,
    );
  }
  return { ...headers, Cookie: `scratchsessionsid="${session}"`, Origin: 'https://scratch.mit.edu' };
}
