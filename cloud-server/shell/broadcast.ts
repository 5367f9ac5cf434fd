import type { Connection } from '../core/connection.ts';
import type { Broadcast } from '../core/relay.ts';
import type { Update } from '../core/room.ts';
import type { ClientSocket } from './client-socket.ts';
import { FrameBuilder } from './frame-builder.ts';
import { encodeUpdate, textFrame } from './frames.ts';

const whole = new FrameBuilder();
const partial = new FrameBuilder();

function sendOne(readers: readonly Connection[], update: Update): void {
  const frame = textFrame(encodeUpdate(update));
  for (const reader of readers) {
    if (reader.id !== update.writerId) (reader.client as ClientSocket).writeFrame(frame);
  }
}

/** Encodes a batch once. Only a reader who wrote part of it needs a frame of its own, cut from the same bytes. */
function sendBatch(readers: readonly Connection[], updates: readonly Update[]): void {
  const writerIds: number[] = [];
  const starts = [0];
  let text = '';
  for (const update of updates) {
    text += `${encodeUpdate(update)}\n`;
    writerIds.push(update.writerId);
    starts.push(text.length);
  }
  const lines = whole.start(text.length);
  lines.write(text, 'latin1');
  // The last newline is left off, as TurboWarp's server does.
  const shared = whole.finish(text.length - 1);
  for (const { id, client } of readers) {
    let own = writerIds.indexOf(id);
    if (own === -1) {
      whole.send(shared, client as ClientSocket);
      continue;
    }
    const others = partial.start(text.length);
    let length = 0;
    let from = 0;
    for (; own !== -1; own = writerIds.indexOf(id, own + 1)) {
      length += lines.copy(others, length, from, starts[own]);
      from = starts[own + 1] as number;
    }
    length += lines.copy(others, length, from);
    if (length > 0) partial.send(partial.finish(length - 1), client as ClientSocket);
  }
}

export const broadcast: Broadcast = (readers, updates) => {
  if (updates.length === 1) sendOne(readers, updates[0] as Update);
  else sendBatch(readers, updates);
};
