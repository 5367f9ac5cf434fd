import { DIGITS } from '../../../../../protocol/variables/limits.ts';
import { WIDTH } from '../../../../../protocol/wire/fields.ts';
import {
  above,
  join,
  list,
  not,
  or,
  plus,
  type Reporter,
  type Value,
  variable,
} from '../../language/index.ts';
import { addRecordOf, RECORD_HEADER_DIGITS, room } from '../records.ts';
import { mustWrite } from '../segments.ts';
import { horizon } from './store.ts';

export const theirHorizon = variable('their horizon');
const OVERHEAD_DIGITS = RECORD_HEADER_DIGITS + WIDTH.subtype;
export const HEADER_DIGITS = DIGITS.version + WIDTH.alias + 1;
const BUSY_ENTRIES = 8;
export const outgoing = list('outgoing ids');
/** Each is an item's check and a piece's index, as one number. */
export const owedPieces = list('owed pieces');

export const items = variable('items to write', 'sprite', '');
export const offered = variable('item taken', 'sprite', 'no');
export const witness = variable('_witness');
export const hasRoomFor = (digits: Value): Reporter => not(above(plus(digits, OVERHEAD_DIGITS), room));
export const isBusy = or(above(outgoing.length, BUSY_ENTRIES), above(owedPieces.length, 0));
export const header = join(horizon, witness, plus(isBusy, 0));

export function write(kind: number, body: Value): void {
  addRecordOf(kind, body);
  mustWrite.set('yes');
}
