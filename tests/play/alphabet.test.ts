import { expect, test } from 'vitest';
import { ALPHABET } from '../../peer/scratch/kit/projects/alphabet.ts';
import { NAME_PATTERN } from '../../protocol/limits.ts';

test('every name can be written', () => {
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  expect(ascii.filter((one) => NAME_PATTERN.test(one.repeat(3)) && !(one in ALPHABET))).toEqual([]);
});

test('no letter has an arc, to which Scratch may give an angle of NaN', () => {
  expect(Object.entries(ALPHABET).filter(([, [, path]]) => /a/i.test(path))).toEqual([]);
});
