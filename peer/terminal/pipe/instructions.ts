import { fromBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { quoted } from '../../../common/printable.ts';
import type { Data } from '../../client/types.ts';

const Id = v.union([v.string(), v.number()], 'text or a number');
const Text = v.string('text');
const User = v.union([Text, v.object({ id: Text, name: Text })], 'a name, an id or a user');
const Users = v.union([User, v.array(User)], 'a name, an id, a user, or a list of them');
const Kind = v.optional(v.picklist(['text', 'json', 'bytes'], '"text", "json" or "bytes"'));
const Seconds = v.pipe(v.number('a number of seconds'), v.gtValue(0, 'more than 0'));

const anySend = { id: v.optional(Id), kind: Kind, timeout: v.optional(Seconds) };
const message = { data: v.unknown(), ...anySend };
const onTopic = { topic: Text, data: v.optional(v.unknown()), ...anySend };

function shape<const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) {
  return v.strictObject({ type: v.literal(type), ...fields });
}

const SHAPES = [
  shape('send', { to: Users, ...message }),
  shape('broadcast', message),
  shape('request', { to: User, ...onTopic }),
  shape('notify', { to: Users, ...onTopic }),
  shape('answer', { id: Id, data: v.optional(v.unknown()), kind: Kind, error: v.optional(Text) }),
  shape('users', { id: v.optional(Id) }),
];
const TYPES = SHAPES.map(({ entries }) => entries.type.literal);

/** What one line of input asks for. */
export type Instruction = v.InferOutput<(typeof SHAPES)[number]>;

/** A null stands for a field that is left out, as Python's None often does. Only as data is it a value. */
function withoutNulls(json: object): object {
  return Object.fromEntries(
    Object.entries(json).filter(([field, value]) => value !== null || field === 'data'),
  );
}

/** Throws a clause, as `parseJson` does. */
export function instructionIn(json: unknown): Instruction {
  const fitting = SHAPES.find(
    ({ entries }) => entries.type.literal === (json as { type?: unknown } | null)?.type,
  );
  if (!fitting) throw new Error(`it must be an object whose "type" is one of: ${TYPES.join(', ')}.`);
  const { success, issues, output } = v.safeParse(fitting, withoutNulls(json as object));
  if (success) return output;
  // A misspelt field is also a missing one, and the spelling is the cause.
  const issue = issues.find(({ expected }) => expected === 'never') ?? issues[0];
  const field = quoted(issue.path?.[0]?.key);
  if (issue.expected === 'never') {
    throw new Error(`${field} is not one of its fields: ${Object.keys(fitting.entries).join(', ')}.`);
  }
  throw new Error(issue.input === undefined ? `it has no ${field}.` : `${field} must be ${issue.message}.`);
}

const LineWithId = v.pipe(v.string(), v.trim(), v.parseJson(), v.looseObject({ id: Id }));

/** Found even in a line that is otherwise wrong, so that whoever waits for that line is told. */
export function idIn(line: Buffer): string | number | undefined {
  const { success, output } = v.safeParse(LineWithId, line.toString());
  return success && output.type !== 'answer' ? output.id : undefined;
}

export function dataIn({ kind, data = null }: { kind?: string; data?: unknown }): Data {
  if (kind === 'text' && typeof data !== 'string')
    throw new Error('"data" must be text when "kind" is "text".');
  if (kind !== 'bytes') return data as Data;
  try {
    return fromBase64((data as string).replace(/\s/g, ''));
  } catch {
    throw new Error('"data" must be base64 text when "kind" is "bytes".');
  }
}
