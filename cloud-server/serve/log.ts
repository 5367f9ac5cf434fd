import { type Logger, pino } from 'pino';
import { LruMap } from '../../common/lru-map.ts';
import { printableJson, unicodeEscape } from '../../common/printable.ts';
import type { Connection } from '../core/connection.ts';
import type { Observer } from '../core/observer.ts';
import { quote } from '../core/refusals.ts';
import { logSink } from './log-sink.ts';

const QUIET_PERIOD_MS = 10_000;
const MAX_LINES_PER_PERIOD = 200;
/** One for each of a Scratch project's variables, and as many again. */
const MAX_LINES_PER_CLIENT = 20;
const MAX_REMEMBERED_REFUSALS = 10_000;

function asText(json: string): string {
  const { time, level, msg, client, user, room } = JSON.parse(json);
  const who =
    client === undefined
      ? ''
      : `${user ?? 'client'} #${client}${room === undefined ? '' : ` in room ${quote(room)}`}: `;
  return `${new Date(time).toTimeString().slice(0, 8)} ${level.padEnd(5)} ${who}${msg}\n`;
}

/** PowerShell decodes a pipe, and a redirection too, in the console's code page. Escapes survive any. */
function asAsciiJson(json: string): string {
  return json.replace(/[\x80-\uffff]/g, unicodeEscape);
}

export function createLog(level: string, format = process.stderr.isTTY ? 'text' : 'json'): Logger {
  const writeLine = logSink(process.stderr);
  const render = format === 'text' ? asText : process.platform === 'win32' ? asAsciiJson : String;
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
    },
    { write: (json) => writeLine(printableJson(render(json))) },
  );
}

/** Lets a bounded number of lines through in each period, and says afterwards how many it held back. */
class LineLimiter {
  #said = new Set<string>();
  #countsByClient = new Map<number, number>();
  #heldBack = 0;
  #report: (heldBack: number) => void;

  constructor(report: (heldBack: number) => void) {
    this.#report = report;
  }

  allows(clientId: number, subject: string): boolean {
    if (this.#said.size === 0) setTimeout(() => this.#endPeriod(), QUIET_PERIOD_MS).unref();
    const topic = `${clientId} ${subject}`;
    const count = this.#countsByClient.get(clientId) ?? 0;
    if (this.#said.size >= MAX_LINES_PER_PERIOD || count >= MAX_LINES_PER_CLIENT || this.#said.has(topic)) {
      this.#heldBack++;
      return false;
    }
    this.#said.add(topic);
    this.#countsByClient.set(clientId, count + 1);
    return true;
  }

  #endPeriod(): void {
    if (this.#heldBack > 0) this.#report(this.#heldBack);
    this.#said.clear();
    this.#countsByClient.clear();
    this.#heldBack = 0;
  }
}

function describe({ id, user, room, client }: Connection, roomId = room?.id) {
  return { client: id, user: user || undefined, room: roomId, address: client.address };
}

/** Logs who comes, who goes and what is refused. A game that repeats a mistake in a loop gets one line for it. */
export function logCloud(log: Logger): Observer {
  const visits = new LineLimiter((count) =>
    log.info({ count }, `${count} more joins and leaves were not logged.`),
  );
  const refusals = new LineLimiter((count) => log.warn({ count }, `${count} more refusals were not logged.`));
  const logged = new LruMap<string, true>(MAX_REMEMBERED_REFUSALS);
  return {
    joined(connection, room) {
      if (visits.allows(connection.id, 'joined'))
        log.info(describe(connection), `Joined, making ${room.connections.size}.`);
    },
    left(connection, room) {
      if (visits.allows(connection.id, 'left'))
        log.info(describe(connection, room.id), `Left, leaving ${room.connections.size}.`);
    },
    refused(connection, { kind, reason, closeCode, variable }) {
      const line = `${connection.id} ${reason}`;
      if (logged.has(line) || !refusals.allows(connection.id, `${kind} ${variable}`)) return;
      logged.set(line, true);
      log.warn(
        { ...describe(connection), refused: kind, closeCode },
        closeCode ? `Disconnected. ${reason}` : reason,
      );
    },
  };
}
