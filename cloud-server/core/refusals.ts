import { quoted } from '../../common/printable.ts';
import { MAX_ROOM_LENGTH } from '../../common/room-id.ts';
import type { Headers } from './connection.ts';
import type { Settings } from './profiles.ts';

/** WebSocket's own close codes, then TurboWarp's. `cut` stands for a socket ended without a goodbye. */
export const CloseCode = {
  goingAway: 1001,
  cut: 1006,
  tryLater: 1013,
  protocol: 4000,
  username: 4002,
  full: 4003,
  blocked: 4004,
  cookie: 4005,
  userAgent: 4006,
} as const;

/** Why a write or a client was turned away. Without a close code, the client stays. */
export interface Refusal {
  /** One of a fixed few words, fit to be a metric's label. */
  kind: string;
  reason: string;
  closeCode?: number;
  /** The variable that it is about, in quotes. Each variable's mistake is a separate one. */
  variable?: string;
  /** Few libraries show why a socket closed, so TurboWarp also says the gravest reasons in a frame. */
  isSentAsText?: boolean;
}

const MAX_QUOTED_LENGTH = 40;
const USERNAME = /^[\w-]{1,20}$/;
const DECIMAL = /^(?![-.]$)-?\d*(?:\.\d*)?$/;
const WITH_EXPONENT = /^-?\d+(?:\.\d+)?e[-+]?\d+$/i;
const SCRATCH_COOKIE = /(?:^|;)\s*scratchsessionsid=/;

/** Shows a client's own words in a reason, however long or strange they are. */
export function quote(input: unknown): string {
  if (typeof input === 'object' && input !== null) return Array.isArray(input) ? 'a list' : 'an object';
  if (typeof input !== 'string') return input === undefined ? 'nothing' : String(input);
  return quoted(input, MAX_QUOTED_LENGTH);
}

export function protocolError(reason: string): Refusal {
  return { kind: 'protocol', reason, closeCode: CloseCode.protocol };
}

export function notAMessage(line: string): Refusal {
  return protocolError(`Expected JSON with a "method", but got ${quote(line)}.`);
}

/** A limit may soon have space again, but a packaged project never comes back after `full`. */
export function overLimit(kind: string, reason: string): Refusal {
  return { kind, reason, closeCode: CloseCode.tryLater };
}

export function roomFull(roomId: string, settings: Settings): Refusal {
  const reason = `Room ${quote(roomId)} already has its ${settings.maxClientsPerRoom} clients.`;
  return {
    kind: 'room-full',
    reason,
    closeCode: settings.fullRoomIsFinal ? CloseCode.full : CloseCode.tryLater,
  };
}

export function tooFast(name: string, { writesPerSecond }: Settings): Refusal {
  const variable = quote(name);
  const reason = `${variable} is set too fast: past ${writesPerSecond} writes a second, only its newest value is passed on. Scratch sends 10 a second for all variables together, and drops the rest. Wait 0.1 s between writes.`;
  return { kind: 'rate', reason, variable };
}

export function tooFastToMerge({ writesPerSecond }: Settings): Refusal {
  return overLimit('rate', `Renaming or deleting too fast: the limit is ${writesPerSecond} writes a second.`);
}

export const slowReader: Refusal = {
  kind: 'slow-reader',
  reason: 'The client fell too far behind: it has stopped reading, or the room is too busy for its link.',
  closeCode: CloseCode.cut,
};

export const storeUnavailable: Refusal = {
  kind: 'store',
  reason: 'The server cannot reach its stored variables. Try again soon.',
  closeCode: CloseCode.tryLater,
};

export const droppedOnPurpose: Refusal = {
  kind: 'fault',
  reason: 'The socket was dropped on purpose.',
  closeCode: CloseCode.cut,
};

export const stalledOnPurpose: Refusal = { kind: 'fault', reason: 'The socket was stalled on purpose.' };

export function checkHeaders(headers: Headers, settings: Settings): Refusal | undefined {
  if (settings.refusesScratchCookie && SCRATCH_COOKIE.test(headers.cookie ?? '')) {
    const reason =
      'The client sent a Scratch login cookie. Change that password, and send it to Scratch only.';
    return { kind: 'cookie', reason, closeCode: CloseCode.cookie, isSentAsText: true };
  }
  if (settings.requiresUserAgent && !headers['user-agent']) {
    const reason = 'Send a User-Agent header that names your library and a way to contact you.';
    return { kind: 'user-agent', reason, closeCode: CloseCode.userAgent, isSentAsText: true };
  }
  // Only browsers send an origin, and any other client could forge one.
  if (headers.origin !== undefined && settings.allowedOrigins?.includes(headers.origin) === false) {
    const reason = `Pages from ${quote(headers.origin)} are not on this server's list of origins.`;
    return { kind: 'origin', reason, closeCode: CloseCode.blocked };
  }
  return undefined;
}

export function checkRoomId(id: unknown, settings: Settings): Refusal | undefined {
  if ((typeof id !== 'string' && typeof id !== 'number') || id === '' || `${id}`.length > MAX_ROOM_LENGTH) {
    return protocolError(`A project_id needs 1 to ${MAX_ROOM_LENGTH} characters, but got ${quote(id)}.`);
  }
  if (settings.allowedRooms?.includes(`${id}`) === false) {
    const reason = `Project ${quote(id)} is not on this server's list of rooms.`;
    return { kind: 'room', reason, closeCode: CloseCode.blocked };
  }
  return undefined;
}

export function checkUser(user: unknown): Refusal | undefined {
  if (typeof user === 'string' && USERNAME.test(user)) return undefined;
  const reason = `A username needs 1 to 20 letters, digits, - or _, but got ${quote(user)}.`;
  return { kind: 'username', reason, closeCode: CloseCode.username };
}

export function checkName(name: unknown, settings: Settings): Refusal | undefined {
  if (typeof name !== 'string' || name === '' || name.length > settings.maxNameLength) {
    const reason = `A variable's name needs 1 to ${settings.maxNameLength} characters, but got ${quote(name)}.`;
    return { kind: 'name', reason, variable: quote(name) };
  }
  if (settings.requiresCloudPrefix && !name.startsWith('☁ ')) {
    const reason = `${quote(name)} is not a cloud variable: its name must start with "☁ ".`;
    return { kind: 'name', reason, variable: quote(name) };
  }
  return undefined;
}

export function checkValue(name: unknown, value: unknown, settings: Settings): Refusal | undefined {
  if (typeof value === 'string') {
    if (value.length > settings.maxValueLength) {
      const reason = `${quote(name)} was set to ${value.length} characters, but holds ${settings.maxValueLength} at most. Split the value up.`;
      return { kind: 'value-length', reason, variable: quote(name) };
    }
    if (DECIMAL.test(value) || (settings.acceptsExponents && WITH_EXPONENT.test(value))) return undefined;
  }
  if (Number.isFinite(value)) return undefined;
  const reason = `${quote(name)} was set to ${quote(value)}, but cloud variables hold only numbers. Encode text as digits.`;
  return { kind: 'value', reason, variable: quote(name) };
}

export function storageFull(name: string, { maxStoredBytes }: Settings): Refusal {
  return overLimit(
    'storage-full',
    `No space for ${quote(name)}: the server stores ${maxStoredBytes} bytes at most.`,
  );
}

export function extraVariable(name: string, settings: Settings): Refusal {
  const reason = `No space for ${quote(name)}: the room already has its ${settings.maxVariables} variables. Use fewer, or empty it with "cloudpost room clear".`;
  return {
    kind: 'variables',
    reason,
    variable: quote(name),
    closeCode: settings.closesOnExtraVariable ? CloseCode.protocol : undefined,
  };
}
