import { preview } from '../observer/contents.ts';
import type { Writer } from '../observer/writer.ts';
import { crcOf } from '../wire/digits.ts';
import { dataOf, isLive, isOrigin } from './entry.ts';
import { readItem } from './items.ts';
import { Pieces } from './pieces.ts';
import type { PieceRecord } from './records.ts';

const show = (name: string): string => preview(JSON.stringify(name));

export function watchItem(digits: string, writer: Writer): void {
  const item = readItem(digits, writer.room.compressors);
  if (!item || !writer.isNews('item ', '', crcOf(digits))) return;
  if (item.type === 'entries') {
    for (const entry of item.entries) {
      if (isOrigin(entry)) continue;
      const { name, version } = entry;
      const words = `shares that ${show(name)} is${isLive(entry) ? '' : ' deleted'}`;
      writer.report('shared-variable', words, { name, version }, dataOf(entry));
    }
  } else {
    const { entry, ballot } = item.type === 'proposal' ? item : item.earlier;
    const words = `${item.type === 'proposal' ? 'claims' : 'has accepted'}, with ballot ${ballot}, ${show(entry.name)} as`;
    writer.report('shared-claim', words, { name: entry.name, ballot }, dataOf(entry));
  }
}

/** One store of pieces for the room, since a long item for each of its writers would be too much to keep. */
const piecesByRoom = new WeakMap<object, Pieces>();

export function watchPiece(record: PieceRecord, writer: Writer): void {
  const pieces = piecesByRoom.get(writer.room) ?? new Pieces();
  piecesByRoom.set(writer.room, pieces);
  const item = pieces.handlePiece(record);
  if (item !== undefined) watchItem(item, writer);
}
