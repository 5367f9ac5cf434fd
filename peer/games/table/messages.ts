import * as v from 'valibot';
import type { Data } from '../../index.ts';

export const TABLE_TOPIC = 'g:t';
/** Followed by the table's name, so that one table's beacon does not replace another's. */
export const ANNOUNCE_PREFIX = 'g/';
export const TABLE_NAME = /^[\w-]{1,22}$/;
export const MAX_MEMBERS = 64;
export const MAX_BATCH = 64;
export const MAX_MOVE_CHARACTERS = 1024;
export const MAX_COUNT = 2 ** 32 - 1;

export const count = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(MAX_COUNT));
export const time = v.pipe(v.number(), v.minValue(-(2 ** 50)), v.maxValue(2 ** 50));
const id = v.pipe(v.string(), v.regex(/^[!-~]{1,64}$/));
/** Names reach screens, so one that a keeper passes on must be a name that the library would allow. */
const name = v.pipe(v.string(), v.regex(/^[\w-]{3,20}$/));
export const user = v.object({ id, name });

// Tuples, so that a move or an event fits one frame: on the classic link each frame costs most of a second.
// An event begins with its kind and the shared time.
const event = v.union([
  // The seat, the request's number, the mover's timestamp, the move.
  v.strictTuple([v.literal('move'), time, count, count, time, v.unknown()]),
  v.strictTuple([v.literal('arrived'), time, id, name]),
  // Who, and the request's number.
  v.strictTuple([v.literal('sat'), time, id, count]),
  // Who, and until when the seat is held.
  v.strictTuple([v.literal('away'), time, id, time]),
  // Who left the seat, and who has it now: the same person, or the peer that replaced them in a reload.
  v.strictTuple([v.literal('back'), time, id, id, name]),
  v.strictTuple([v.literal('gone'), time, id]),
  v.strictTuple([v.literal('due'), time]),
]);
export type Event = v.InferOutput<typeof event>;

const listOf = <Item extends v.GenericSchema>(item: Item) => v.pipe(v.array(item), v.maxLength(MAX_MEMBERS));
// Who, the seat, the number of the event that seated them, until when it is held, and the last request's number.
const player = v.strictTuple([id, name, count, count, v.nullable(time), count]);
// The last event's number, the count of moves, whether two have sat together, the players, the spectators, the state.
const ledger = v.strictTuple([
  count,
  count,
  v.boolean(),
  listOf(player),
  listOf(v.strictTuple([id, name])),
  v.unknown(),
]);
export type PackedLedger = v.InferOutput<typeof ledger>;

const request = v.union([
  // The request's number, the mover's timestamp, the move.
  v.strictTuple([v.literal('move'), count, time, v.unknown()]),
  v.strictTuple([v.literal('sit'), count]),
]);
export type Request = v.InferOutput<typeof request>;

const message = v.union([
  request,
  // Asks for a snapshot, and perhaps a seat; or, if the last is true, for one only in case we are no longer a member.
  v.strictTuple([v.literal('enter'), v.boolean(), v.boolean()]),
  v.strictTuple([v.literal('bye')]),
  // The term, the first event's number, one bit for each seat that is to acknowledge, the events.
  v.strictTuple([v.literal('events'), count, count, count, v.pipe(v.array(event), v.maxLength(MAX_BATCH))]),
  // The epoch, the term, the moves committed, whether the keeper is isolated. Every player acknowledges it.
  v.strictTuple([v.literal('snapshot'), count, count, count, v.boolean(), ledger]),
  // In place of a snapshot that is too large, or holds what JSON cannot.
  v.strictTuple([v.literal('unsendable')]),
  // The term, and the last event that we hold.
  v.strictTuple([v.literal('ack'), count, count]),
  // It gives no reason, since no peer's own words are ever shown. Number 0 turns a newcomer away from a full table.
  v.strictTuple([v.literal('refused'), count]),
  // The epoch, the term wanted, the shared time; then the term, keeper and last event of the candidate's log.
  v.strictTuple([v.literal('elect'), count, count, time, count, id, count]),
  // The term wanted; then the term, keeper and contents of the voter's log, if that is ahead of the candidate's.
  v.strictTuple([v.literal('vote'), count, v.nullable(v.strictTuple([count, id, ledger]))]),
  // The term wanted. The voter has left the table, or that epoch of it.
  v.strictTuple([v.literal('abstain'), count]),
  // The term wanted. The voter has no log yet, and has promised a later ballot.
  v.strictTuple([v.literal('outbid'), count]),
  // Only its delivery matters.
  v.strictTuple([v.literal('ping')]),
  // How version 0.1 asks for a snapshot.
  v.strictTuple([v.literal('hello'), v.boolean()]),
]);
export type Message = v.InferOutput<typeof message>;
export type MessageOf<Kind> = Extract<Message, { 0: Kind }>;

/** Version 0.1 takes a snapshot that lists somebody twice to mean "other rules", and tells its user so. */
const twice = [{ id: '0', name: 'nobody' }, null, null, 0];
export const OUTDATED_REFUSAL = ['snapshot', 0, [0, 0, [twice, twice], null]] as const;

/** On the wire, a message has the table's name in front. */
export function parseMessage(data: Data): { name: string; message: Message } | undefined {
  if (!Array.isArray(data) || typeof data[0] !== 'string' || !TABLE_NAME.test(data[0])) return undefined;
  const parsed = v.safeParse(message, data.slice(1), { abortEarly: true });
  return parsed.success ? { name: data[0], message: parsed.output } : undefined;
}
