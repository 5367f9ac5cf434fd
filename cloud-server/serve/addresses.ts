import { networkInterfaces } from 'node:os';

interface Pages {
  /** Where this machine reaches the server. Empty for a Unix socket. */
  origin: string;
  host: string;
  token: string;
  hasGame: boolean;
}

/** Where the console and the game can be opened, on each network that the server listens on. */
export function pageLines({ origin, host, token, hasGame }: Pages, networks = networkInterfaces()): string[] {
  const consoleLine = (at: string) => `Console    ${at}/console#token=${token}`;
  if (!origin) return [consoleLine(origin)];
  const { port, hostname } = new URL(origin);
  const isEverywhere = host === '0.0.0.0' || host === '::';
  const outward = Object.values(isEverywhere ? networks : {})
    .flat()
    .filter((entry) => entry?.family === 'IPv4' && !entry.internal)
    .map((entry) => `http://${entry?.address}${port && `:${port}`}`);

  function gameAddresses(): string[] {
    if (outward.length > 0) return outward.map((at) => `${at}/  (give this address to the players)`);
    if (isEverywhere) return [`${origin}/  (this machine is on no network)`];
    const isLocal = hostname.startsWith('127.') || hostname === '[::1]';
    return [`${origin}/${isLocal ? '  (this machine only: add --host 0.0.0.0 to let a class in)' : ''}`];
  }

  return [
    consoleLine(origin),
    ...outward.map((at) => `${consoleLine(at)}  (for your own phone)`),
    ...(hasGame ? gameAddresses() : []).map((address) => `Game       ${address}`),
  ];
}
