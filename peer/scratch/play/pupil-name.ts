import anyAscii from 'any-ascii';
import { NAME_PATTERN } from '../../../protocol/limits.ts';

const MAX_TYPED_LENGTH = 100;

/**
 * The nearest thing to what a pupil typed that could be a Scratch username, which is all that servers and projects
 * expect: " Zoë M. " becomes Zoe_M. Text with no letter or digit in it gives nothing.
 */
export function pupilName(typed: string): string {
  const words = typed.slice(0, MAX_TYPED_LENGTH).match(/[\p{L}\p{M}\p{N}'’_-]+/gu) ?? [];
  const name = words
    .map((word) => anyAscii(word).replace(/[^\w-]/g, ''))
    .filter(Boolean)
    .join('_');
  if (!/[a-z\d]/i.test(name)) return '';
  const starts = Array.from(name, (_, cut) => name.slice(0, name.length - cut));
  return [...starts, `${name}_`, `${name}__`].find((candidate) => NAME_PATTERN.test(candidate)) ?? '';
}
