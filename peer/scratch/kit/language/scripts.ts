import { attachStack, block, type HikkakuBlock, valueBlock } from 'hikkaku';
import * as blocks from 'hikkaku/blocks';
import { type Reporter, slot, type Value } from './values.ts';

export interface Script {
  comment: string;
  /** Makes the blocks, and returns the hat. */
  build(): HikkakuBlock;
}

/** Calling it places the block. As a script, it is the definition. */
export type CustomBlock<Inputs extends unknown[]> = Script &
  ((...inputs: { [Index in keyof Inputs]: Value }) => void);

const INPUT = /\(([^)]+)\)/g;
const SHADOW = 1;

/** A custom block. Its inputs are the words in brackets in `label`. One that waits needs screen refresh. */
export function define<Inputs extends Reporter[]>(
  label: string,
  comment: string,
  body: (...inputs: Inputs) => void,
  { refresh = false } = {},
): CustomBlock<Inputs> {
  const names = [...label.matchAll(INPUT)].map((match) => match[1] as string);
  const ids = names.map((name) => `input-${name.replaceAll(' ', '-')}`);
  const proccode = label.replace(INPUT, '%s');
  const input = (name: string, isShadow = false) =>
    valueBlock('argument_reporter_string_number', { fields: { VALUE: [name, null] }, isShadow });

  // hikkaku's own definition has random ids, and leaves the inputs out of the hat.
  const build = (): HikkakuBlock => {
    const prototype = valueBlock('procedures_prototype', {
      isShadow: true,
      inputs: Object.fromEntries(names.map((name, i) => [ids[i], [SHADOW, input(name, true).id]])),
      mutation: {
        tagName: 'mutation',
        children: [],
        proccode,
        argumentids: JSON.stringify(ids),
        argumentnames: JSON.stringify(names),
        argumentdefaults: JSON.stringify(names.map(() => '')) as never,
        warp: refresh ? 'false' : 'true',
      },
    });
    const hat = block('procedures_definition', {
      topLevel: true,
      inputs: { custom_block: [SHADOW, prototype.id] },
    });
    attachStack(hat.id, () => body(...(names.map((name) => () => input(name)) as Inputs)));
    return hat;
  };
  const call = (...values: Value[]): void => {
    const inputs = Object.fromEntries(values.map((value, i) => [ids[i], slot(value)]));
    blocks.callProcedure(proccode, ids, inputs, !refresh);
  };
  return Object.assign(call, { comment, build });
}

const hat =
  (make: (body: () => void) => HikkakuBlock) =>
  (comment: string, body: () => void): Script => ({ comment, build: () => make(body) });

export const whenFlagClicked = hat(blocks.whenFlagClicked);
export const whenClicked = hat(blocks.whenThisSpriteClicked);

export function whenReceived(name: string, comment: string, body: () => void): Script {
  return hat((stack) => blocks.whenBroadcastReceived(name, stack))(comment, body);
}

export function whenTimerAbove(value: Value, comment: string, body: () => void): Script {
  return hat((stack) => blocks.whenGreaterThan('TIMER', slot(value), stack))(comment, body);
}
