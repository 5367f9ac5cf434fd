import { networkInterfaces } from 'node:os';
import chalk from 'chalk';
import { renderUnicodeCompact } from 'uqr';
import { POSTER_PATH } from './poster.ts';

/** The light margin that a camera needs to find the code, in its squares. */
const QR_BORDER = 2;

interface Pages {
  /** Where this machine reaches the server. Empty for a Unix socket. */
  origin: string;
  host: string;
  token: string;
  hasGame: boolean;
}

/** Its colours are set, since on a light terminal it would come out as its own negative. */
function qrCode(address: string): string {
  return chalk.whiteBright.bgBlack(renderUnicodeCompact(address, { border: QR_BORDER }));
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

  function gameAdvice(): string {
    if (outward.length > 0) return '  (give this address to the players)';
    if (isEverywhere) return '  (this machine is on no network)';
    const isLocal = hostname.startsWith('127.') || hostname === '[::1]';
    return isLocal ? '  (this machine only: add --host 0.0.0.0 to let a class in)' : '';
  }
  const gameOrigins = outward.length > 0 ? outward : [origin];

  return [
    consoleLine(origin),
    ...outward.map((at) => `${consoleLine(at)}  (for your own phone)`),
    ...(hasGame ? outward : []).map((at) => `Poster     ${at}${POSTER_PATH}  (for the big screen)`),
    ...(hasGame ? gameOrigins : []).map((at) => `Game       ${at}/${gameAdvice()}\n${qrCode(`${at}/`)}`),
  ];
}
