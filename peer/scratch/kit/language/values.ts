import type { HikkakuReporterBlock } from 'hikkaku';
import * as blocks from 'hikkaku/blocks';

/** Makes a fresh block at each use, since one block can sit in only one slot. */
export type Reporter = () => HikkakuReporterBlock;
export type Value = Reporter | string | number;

/** Scratch's slots take any kind of value, which is looser than hikkaku's types. */
export function slot(value: Value): never {
  return (typeof value === 'function' ? value() : value) as never;
}

function reporter<Slots extends never[]>(make: (...slots: Slots) => HikkakuReporterBlock) {
  return (...values: { [Index in keyof Slots]: Value }): Reporter =>
    () =>
      make(...(values.map(slot) as Slots));
}

function chain(make: (a: never, b: never) => HikkakuReporterBlock) {
  return (first: Value, second: Value, ...more: Value[]): Reporter =>
    more.reduce<Reporter>((a, b) => reporter(make)(a, b), reporter(make)(first, second));
}

const mathop =
  (name: Parameters<typeof blocks.mathop>[0]) =>
  (value: Value): Reporter =>
  () =>
    blocks.mathop(name, slot(value));

export const plus = chain(blocks.add);
export const minus = chain(blocks.subtract);
export const times = chain(blocks.multiply);
export const over = chain(blocks.divide);
export const join = chain(blocks.join);
export const and = chain(blocks.and);
export const or = chain(blocks.or);
export const mod = reporter<[never, never]>(blocks.mod);
export const random = reporter<[never, never]>(blocks.random);
export const equals = reporter<[never, never]>(blocks.equals);
export const below = reporter<[never, never]>(blocks.lt);
export const above = reporter<[never, never]>(blocks.gt);
export const contains = reporter<[never, never]>(blocks.contains);
export const letter = reporter<[never, never]>(blocks.letterOf);
export const length = reporter<[never]>(blocks.length);
export const not = reporter<[never]>(blocks.not);
export const floor = mathop('floor');
export const abs = mathop('abs');
export const log = mathop('log');

export const answer: Reporter = blocks.getAnswer;
export const timer: Reporter = blocks.getTimer;
export const username: Reporter = blocks.getUsername;
export const daysSince2000: Reporter = blocks.daysSince2000;
export const costumeNumber: Reporter = () => blocks.getCostumeNumberName('number');

export const differs = (a: Value, b: Value): Reporter => not(equals(a, b));

/** Scratch compares digits as numbers, and so only the first 16, unless something else is joined on. */
export const asText = (value: Value): Reporter => join('#', value);
export const sameText = (a: Value, b: Value): Reporter => equals(asText(a), asText(b));
