import { LruMap } from '../../common/lru-map.ts';
import { crcOf, detached } from '../wire/digits.ts';
import { MAX_ITEM_DIGITS } from './limits.ts';
import type { PieceRecord } from './records.ts';

const MAX_ITEMS = 64;

/** Gathers the pieces of long items. An item is known by its CRC, so anyone's copy fills its gaps. */
export class Pieces {
  readonly #byItem = new LruMap<string, { pieces: (string | undefined)[]; digitCount: number }>(MAX_ITEMS);

  /** The item, if this piece completes it or repeats its end. Throws if the pieces make no sense. */
  handlePiece(record: PieceRecord): string | undefined {
    const { check, index, count, digits } = record;
    const key = keyOf(record);
    const item = this.#byItem.get(key) ?? { pieces: new Array(count).fill(undefined), digitCount: 0 };
    const isNew = item.pieces[index] === undefined;
    if (isNew) {
      item.pieces[index] = detached(digits);
      item.digitCount += digits.length;
    }
    this.#byItem.set(key, item);
    const whole = item.pieces.includes(undefined) ? undefined : item.pieces.join('');
    if (item.digitCount > MAX_ITEM_DIGITS || (whole !== undefined && crcOf(whole) !== check)) {
      this.#byItem.delete(key);
      throw new RangeError('bad pieces');
    }
    return isNew || index === count - 1 ? whole : undefined;
  }

  missingBeside(record: PieceRecord): number[] {
    const pieces = this.#byItem.get(keyOf(record))?.pieces ?? [];
    return pieces.flatMap((piece, index) => (piece === undefined ? [index] : []));
  }
}

const keyOf = ({ check, count }: PieceRecord): string => `${check} ${count}`;
