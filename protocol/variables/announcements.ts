import type { Part } from '../part.ts';
import type { Member } from '../roster/contact.ts';
import { KIND, type RecordKind } from '../wire/fields.ts';
import type { FrameRecord } from '../wire/records.ts';

/** Notes who takes up shared variables after pairing with us, in case we do too. */
class Announcements implements Part {
  handleRecords(records: FrameRecord[], from: Member): void {
    if (from.capabilities.sharesVariables) return;
    if (records.some(({ type }) => type.startsWith('variable-'))) from.capabilities.sharesVariables = 1;
  }
}

/** Stands in for the ten kinds of the shared variables, in a program that has not loaded them. */
export const unreadVariablesKind: RecordKind<{ type: 'variable-unread' }> = {
  type: 'variable-unread',
  codes: Array.from({ length: 10 }, (_, offset) => KIND.variableItems + offset),
  part: Announcements,
  encode: () => '',
  decode: () => ({ type: 'variable-unread' }),
  watch() {},
};
