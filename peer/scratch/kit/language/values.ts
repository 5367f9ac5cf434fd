import { predicate, type Reporter, reporter, slot, type Value } from './blocks.ts';

function chain<Operand extends Value>(pair: (a: Operand | Reporter, b: Operand | Reporter) => Reporter) {
  return (first: Operand, second: Operand, ...more: Operand[]): Reporter =>
    more.reduce<Reporter>((a, b) => pair(a, b), pair(first, second));
}

const arithmetic = (opcode: string) => reporter(opcode, slot.number('NUM1'), slot.number('NUM2'));
const comparison = (opcode: string) => predicate(opcode, slot.text('OPERAND1'), slot.text('OPERAND2'));
const logic = (opcode: string) => predicate(opcode, slot.condition('OPERAND1'), slot.condition('OPERAND2'));
const STRINGS = [slot.text('STRING1'), slot.text('STRING2')] as const;

export const plus = chain<Value>(arithmetic('operator_add'));
export const minus = chain<Value>(arithmetic('operator_subtract'));
export const times = chain<Value>(arithmetic('operator_multiply'));
export const over = chain<Value>(arithmetic('operator_divide'));
export const join = chain<Value>(reporter('operator_join', ...STRINGS));
export const and = chain<Reporter>(logic('operator_and'));
export const or = chain<Reporter>(logic('operator_or'));
export const mod = arithmetic('operator_mod');
export const random = reporter('operator_random', slot.number('FROM'), slot.number('TO'));
export const equals = comparison('operator_equals');
export const below = comparison('operator_lt');
export const above = comparison('operator_gt');
export const contains = predicate('operator_contains', ...STRINGS);
export const letter = reporter('operator_letter_of', slot.whole('LETTER'), slot.text('STRING'));
export const length = reporter('operator_length', slot.text('STRING'));
export const not = predicate('operator_not', slot.condition('OPERAND'));
export const round = reporter('operator_round', slot.number('NUM'));

export const mathOf = reporter('operator_mathop', slot.field('OPERATOR'), slot.number('NUM'));
export const floor = (value: Value): Reporter => mathOf('floor', value);
export const abs = (value: Value): Reporter => mathOf('abs', value);
export const log = (value: Value): Reporter => mathOf('log', value);

export const answer = reporter('sensing_answer')();
export const timer = reporter('sensing_timer')();
export const username = reporter('sensing_username')();
/** Scratch takes it for an input that no block has, and so for false. */
export const isTurboWarp = predicate('argument_reporter_boolean', slot.field('VALUE'))('is TurboWarp?');
export const daysSince2000 = reporter('sensing_dayssince2000')();
export const costumeNumber = reporter('looks_costumenumbername', slot.field('NUMBER_NAME'))('number');

export const differs = (a: Value, b: Value): Reporter => not(equals(a, b));

/** Scratch compares digits as numbers, and so only the first 16, unless something else is joined on. */
export const asText = (value: Value): Reporter => join('#', value);
export const sameText = (a: Value, b: Value): Reporter => equals(asText(a), asText(b));
