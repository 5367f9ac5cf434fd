import { InvalidArgumentError, Option } from 'commander';
import { parseRoomId } from '../common/room-id.ts';
import { FAULT_MAXIMUMS, type Faults } from './core/faults.ts';
import type { Settings } from './core/profiles.ts';

export const FAULT_HELP: Record<keyof Faults, string> = {
  delayMs: "time from writer to reader, in place of the profile's",
  jitterMs: 'how far each delay may stray either way',
  loss: 'chance that a delivery is lost',
  repeat: 'chance that a delivery comes twice',
  damage: 'chance that a delivery has a digit changed',
  reorder: 'chance that a delivery is held back and overtaken',
  drop: 'chance that a write cuts its socket',
  stall: 'chance that a write leaves its socket open but dead',
  missingSnapshot: 'chance that a newcomer is not sent the stored values',
  seed: 'the same seed gives the same faults',
};

export const LIMIT_HELP = {
  maxVariables: 'variables in a room',
  maxValueLength: 'characters in a value',
  maxNameLength: "characters in a variable's name",
  maxClientsPerRoom: 'clients in a room',
  maxClients: 'clients in all',
  maxRooms: 'rooms in memory',
  maxStoredBytes: 'bytes of all variables together',
  maxFrameBytes: "bytes in a client's frame",
  maxQueuedBytes: 'bytes waiting for one slow reader',
  maxTotalQueuedBytes: 'bytes waiting for all slow readers',
  writesPerSecond: "one client's steady rate",
  writeBurst: 'writes that one client may send at once',
  handshakeTimeoutMs: 'time to send a handshake',
  pingAfterMs: 'silence before a ping, and time to answer it',
  idleRoomMs: 'time that an empty, stored room stays in memory',
} satisfies Partial<Record<keyof Settings, string>>;

const DECIMAL = /^(\d+\.?\d*|\.\d+)\s*(\D*)$/;

/** Reads a number with one of the given units, each of which says what it multiplies by. */
function numberParser(units: Record<string, number>, isValid: (value: number) => boolean, advice: string) {
  return (text: string): number => {
    const [, digits, unit = ''] = DECIMAL.exec(text.trim().toLowerCase()) ?? [];
    const value = Number(digits) * (units[unit] ?? Number.NaN);
    if (Number.isFinite(value) && isValid(value)) return value;
    throw new InvalidArgumentError(advice);
  };
}

const TIME_UNITS = { '': 1, ms: 1, s: 1000 };
const SIZE_UNITS = { '': 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };
const isCount = (value: number) => Number.isSafeInteger(value) && value > 0;

const parseChance = numberParser(
  { '': 1, '%': 0.01 },
  (value) => value <= 1,
  'Give a chance from 0 to 1, such as 0.1 or 10%.',
);
const parseDelay = numberParser(
  TIME_UNITS,
  (value) => value <= FAULT_MAXIMUMS.delayMs,
  `Give a time up to ${FAULT_MAXIMUMS.delayMs / 1000}s, such as 250 or 2s.`,
);
const parseSeed = numberParser({ '': 1 }, Number.isSafeInteger, 'Give a whole number.');
const parseCount = numberParser({ '': 1 }, isCount, 'Give a whole number above 0.');
const parseTime = numberParser(
  TIME_UNITS,
  (value) => value >= 1 && value < 2 ** 31,
  'Give a time above 0, such as 250 or 2s.',
);
const parseExactSize = numberParser(
  SIZE_UNITS,
  (value) => value >= 1 && isCount(Math.round(value)),
  'Give a size above 0, such as 65536 or 64MiB.',
);
const parseSize = (text: string): number => Math.round(parseExactSize(text));
const parsePortNumber = numberParser(
  { '': 1 },
  (value) => Number.isInteger(value) && value <= 65535,
  'Give a port from 0 to 65535, or the path of a Unix socket.',
);

export function parsePort(text: string): number | string {
  return text.includes('/') && !text.includes('://') ? text : parsePortNumber(text);
}

/** Gathers a flag that may be repeated, or may hold a list with commas. */
export function listParser(parseItem: (text: string) => string) {
  return (text: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...text
      .split(',')
      .filter((item) => item.trim() !== '')
      .map(parseItem),
  ];
}

export function parseRoom(text: string): string {
  return parseRoomId(text, (message) => new InvalidArgumentError(message));
}

/** Writes an origin as a browser would send it. */
export function parseOrigin(typed: string): string {
  const text = typed.trim();
  if (text === 'null') return text;
  const url = text.includes('://') ? text : `https://${text}`;
  if (/^https?:/i.test(url) && URL.canParse(url) && !url.includes('*')) return new URL(url).origin;
  throw new InvalidArgumentError("Give a site's address, such as https://turbowarp.org.");
}

function kebab(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function faultOptions(): Option[] {
  return Object.entries(FAULT_HELP).map(([name, help]) => {
    // The short spelling comes first, because the last one names the value.
    if (name.endsWith('Ms'))
      return new Option(`--${name.slice(0, -2)}, --${kebab(name)} <ms>`, help).argParser(parseDelay);
    if (name === 'seed') return new Option('--seed <n>', help).argParser(parseSeed);
    return new Option(`--${kebab(name)} <chance>`, help).argParser(parseChance);
  });
}

export function limitOptions(): Option[] {
  return Object.entries(LIMIT_HELP).map(([name, help]) => {
    const parse = name.endsWith('Ms') ? parseTime : name.endsWith('Bytes') ? parseSize : parseCount;
    return new Option(`--${kebab(name)} <n>`, help).argParser(parse);
  });
}
