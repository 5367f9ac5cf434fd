import {
  type Block,
  type Body,
  hat,
  newBlock,
  place,
  type Reporter,
  reporter,
  type Script,
  slot,
  stackOf,
  type Value,
} from './blocks.ts';

/** Calling it places the block. As a script, it is the definition. */
export type CustomBlock<Inputs extends unknown[]> = Script &
  ((...inputs: { [Index in keyof Inputs]: Value }) => void);

const INPUT = /\(([^)]+)\)/g;

const input = reporter('argument_reporter_string_number', slot.field('VALUE'));

/**
 * A custom block, whose inputs are the words in brackets in `label`.
 * It runs without screen refresh. One that waits needs `refresh`, or it would hold up the whole project.
 */
export function define<Inputs extends Reporter[]>(
  label: string,
  comment: string,
  body: (...inputs: Inputs) => void,
  { refresh = false } = {},
): CustomBlock<Inputs> {
  const names = [...label.matchAll(INPUT)].map((match) => match[1] as string);
  const idOf = (name: string): string => `input-${name.replaceAll(' ', '-')}`;
  const mutation = {
    proccode: label.replace(INPUT, '%s'),
    argumentids: JSON.stringify(names.map(idOf)),
    warp: String(!refresh),
  };

  const build = (): Block[] => {
    const prototype = newBlock('procedures_prototype', 'command', {
      inputs: Object.fromEntries(names.map((name) => [idOf(name), { blocks: [], shadow: input(name)() }])),
      mutation: {
        ...mutation,
        argumentnames: JSON.stringify(names),
        argumentdefaults: JSON.stringify(names.map(() => '')),
      },
    });
    return [
      newBlock('procedures_definition', 'hat', {
        inputs: { custom_block: { blocks: [], shadow: prototype } },
      }),
      ...stackOf(() => body(...(names.map((name) => input(name)) as Inputs))),
    ];
  };
  const call = (...values: Value[]): void => {
    const block = newBlock('procedures_call', 'command', { mutation });
    for (const [index, name] of names.entries()) slot.text(idOf(name))(block, values[index] ?? '');
    place(block);
  };
  return Object.assign(call, { comment, build });
}

export const whenFlagClicked = hat('event_whenflagclicked');
export const whenClicked = hat('event_whenthisspriteclicked');
export const whenReceived = hat('event_whenbroadcastreceived', slot.message('BROADCAST_OPTION'));

const whenAbove = hat('event_whengreaterthan', slot.field('WHENGREATERTHANMENU'), slot.number('VALUE'));

export function whenTimerAbove(value: Value, comment: string, body: Body): Script {
  return whenAbove('TIMER', value, comment, body);
}
