import * as v from 'valibot';
import type { Data } from '../../index.ts';

export const TABLE_TOPIC = 'g:t';
/** Followed by the table's name, so that one table's beacon does not replace another's. */
export const ANNOUNCE_PREFIX = 'g/';
export const TABLE_NAME = /^[\w-]{1,22}$/;
export const MAX_MEMBERS = 64;
export const MAX_BATCH = 64;
export const MAX_MOVE_CHARACTERS = 1024;

export const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1));
export const time = v.pipe(v.number(), v.minValue(-(2 ** 50)), v.maxValue(2 ** 50));
const id = v.pipe(v.string(), v.regex(/^[!-~]{1,64}$/));
/** Names reach screens, so one that a keeper passes on must be a name that the library would allow. */
export const user = v.object({ id, name: v.pipe(v.string(), v.regex(/^[\w-]{3,20}$/)) });

// Tuples, so that a move or an event fits one frame: on the classic link each frame costs most of a second.
const event = v.union([
  v.strictTuple([v.literal('move'), time, count, count, time, v.unknown()]),
  v.strictTuple([v.literal('arrived'), time, user]),
  v.strictTuple([v.literal('sat'), time, id, count]),
  v.strictTuple([v.picklist(['away', 'back', 'gone']), time, id]),
  v.strictTuple([v.literal('due'), time]),
]);

/**
 * `[kind, nowMs, …]`, and then for `move` the seat, request number, the mover's timestamp and the move;
 * for `arrived` the user; for `sat` the user's id and request number; for the other seat changes the id.
 */
export type Event = v.InferOutput<typeof event>;

// The user, the seat, until when it is held, and the last request number.
const member = v.strictTuple([user, v.nullable(count), v.nullable(time), count]);
// The last event's number, the count of moves, the members, the state.
const ledger = v.strictTuple([count, count, v.pipe(v.array(member), v.maxLength(MAX_MEMBERS)), v.unknown()]);
export type PackedLedger = v.InferOutput<typeof ledger>;

const request = v.union([
  // The request's number, the mover's timestamp, the move.
  v.strictTuple([v.literal('move'), count, time, v.unknown()]),
  v.strictTuple([v.literal('sit'), count]),
]);
export type Request = v.InferOutput<typeof request>;

const message = v.union([
  request,
  // Asks for a snapshot, and perhaps a seat.
  v.strictTuple([v.literal('hello'), v.boolean()]),
  v.strictTuple([v.literal('bye')]),
  // The term, the first event's number, the events.
  v.strictTuple([v.literal('events'), count, count, v.pipe(v.array(event), v.maxLength(MAX_BATCH))]),
  v.strictTuple([v.literal('snapshot'), count, ledger]),
  // It gives no reason, since no peer's own words are ever shown. Number 0 answers a hello at a full table.
  v.strictTuple([v.literal('refused'), count]),
]);
export type Message = v.InferOutput<typeof message>;

/** On the wire, a message has the table's name in front. */
export function parseMessage(data: Data): { name: string; message: Message } | undefined {
  if (!Array.isArray(data) || typeof data[0] !== 'string' || !TABLE_NAME.test(data[0])) return undefined;
  const parsed = v.safeParse(message, data.slice(1), { abortEarly: true });
  return parsed.success ? { name: data[0], message: parsed.output } : undefined;
}
