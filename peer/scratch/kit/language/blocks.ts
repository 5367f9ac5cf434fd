import { type Field, type Mutation, PRIMITIVE, type Primitive, type Scalar } from './sb3.ts';

/** `sprite` is "for this sprite only", and `shared` is "for all sprites". */
export type Scope = 'sprite' | 'shared' | 'cloud';

export interface Declaration {
  id: string;
  name: string;
  scope: Scope;
  initial: Scalar | readonly Scalar[];
}

/** A block, with the blocks that are inside it. */
export interface Block {
  opcode: string;
  shape: 'hat' | 'command' | 'cap' | 'reporter' | 'predicate';
  inputs: Record<string, { blocks: Block[]; shadow?: Block | Primitive }>;
  fields: Record<string, Field>;
  mutation?: Mutation;
  data?: Declaration;
}

/** Makes its block only when a script is built, so that what is in it may depend on the build. */
export type Reporter = () => Block;
export type Value = Reporter | string | number;
export type Body = () => void;

export interface Script {
  comment: string;
  /** Makes the hat, and the blocks under it. */
  build(): Block[];
}

/** Puts one of a block's arguments in its place. */
type Slot<Argument> = (block: Block, argument: Argument) => void;
type Slots<Arguments extends unknown[]> = { [Index in keyof Arguments]: Slot<Arguments[Index]> };

let openStack: Block[] | undefined;

/** The blocks that `body` places. */
export function stackOf(body: Body): Block[] {
  const [outer, stack] = [openStack, [] as Block[]];
  openStack = stack;
  try {
    body();
  } finally {
    openStack = outer;
  }
  return stack;
}

export function place(block: Block): void {
  if (!openStack) throw new Error(`"${block.opcode}" is not in a script.`);
  const last = openStack.at(-1);
  if (last?.shape === 'cap') throw new Error(`"${block.opcode}" does not fit under "${last.opcode}".`);
  openStack.push(block);
}

export function newBlock(opcode: string, shape: Block['shape'], more: Partial<Block> = {}): Block {
  return { opcode, shape, inputs: {}, fields: {}, ...more };
}

const overShadow =
  (name: string, shadow: (text: string) => Block | Primitive, hiddenText = ''): Slot<Value> =>
  (block, value) => {
    block.inputs[name] =
      typeof value === 'function'
        ? { blocks: [value()], shadow: shadow(hiddenText) }
        : { blocks: [], shadow: shadow(String(value)) };
  };

const literal = (kind: number, hiddenText?: string) => (name: string) =>
  overShadow(name, (text) => [kind, text], hiddenText);

export const messageId = (name: string): string => `message ${name}`;

/** Each takes the name that Scratch gives to that input or field. */
export const slot = {
  number: literal(PRIMITIVE.number),
  positive: literal(PRIMITIVE.positive),
  whole: literal(PRIMITIVE.whole),
  integer: literal(PRIMITIVE.integer),
  angle: literal(PRIMITIVE.angle),
  colour: literal(PRIMITIVE.colour, '#000000'),
  text: literal(PRIMITIVE.text),
  /** A round menu, which also takes a reporter. It is a block of its own, with one field. */
  menu: (name: string, opcode: string, field = name): Slot<Value> =>
    overShadow(name, (text) => newBlock(opcode, 'reporter', { fields: { [field]: [text, null] } })),
  /** A square menu. */
  field:
    <Choice extends string = string>(name: string): Slot<Choice> =>
    (block, choice) => {
      block.fields[name] = [choice, null];
    },
  data:
    (name: 'VARIABLE' | 'LIST'): Slot<Declaration> =>
    (block, data) => {
      block.fields[name] = [data.name, data.id];
      block.data = data;
    },
  message:
    (name: 'BROADCAST_INPUT' | 'BROADCAST_OPTION'): Slot<string> =>
    (block, message) => {
      if (block.shape === 'hat') block.fields[name] = [message, messageId(message)];
      else block.inputs[name] = { blocks: [], shadow: [PRIMITIVE.message, message, messageId(message)] };
    },
  condition:
    (name: string): Slot<Reporter> =>
    (block, condition) => {
      const inner = condition();
      // The VM would run it, but the editor would fail to show the sprite's code.
      if (inner.shape !== 'predicate') throw new Error(`"${inner.opcode}" does not fit a pointed slot.`);
      block.inputs[name] = { blocks: [inner] };
    },
  body:
    (name: string): Slot<Body> =>
    (block, body) => {
      const blocks = stackOf(body);
      if (blocks.length > 0) block.inputs[name] = { blocks };
    },
};

function fill<Arguments extends unknown[]>(block: Block, slots: Slots<Arguments>, values: Arguments): Block {
  for (const [index, put] of slots.entries()) put(block, values[index]);
  return block;
}

const stacking =
  (shape: Block['shape']) =>
  <Arguments extends unknown[]>(opcode: string, ...slots: Slots<Arguments>) =>
  (...values: Arguments): void =>
    place(fill(newBlock(opcode, shape), slots, values));

const reporting =
  (shape: Block['shape']) =>
  <Arguments extends unknown[]>(opcode: string, ...slots: Slots<Arguments>) =>
  (...values: Arguments): Reporter =>
  () =>
    fill(newBlock(opcode, shape), slots, values);

/** Each declares one of Scratch's blocks: `command('motion_setx', slot.number('X'))`. */
export const command = stacking('command');
export const cap = stacking('cap');
export const reporter = reporting('reporter');
export const predicate = reporting('predicate');

export function hat<Arguments extends unknown[]>(opcode: string, ...slots: Slots<Arguments>) {
  return (...all: [...Arguments, comment: string, body: Body]): Script => {
    const [comment, body] = all.slice(-2) as [string, Body];
    const values = all.slice(0, -2) as Arguments;
    return { comment, build: () => [fill(newBlock(opcode, 'hat'), slots, values), ...stackOf(body)] };
  };
}
