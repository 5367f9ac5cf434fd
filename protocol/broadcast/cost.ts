import type { Send } from '../events.ts';

/** About what the headers of one more copy cost. */
export const COPY_OVERHEAD_BYTES = 10;
/** Copies that fit one frame cost nothing more, and each can use its own stream's dictionary. */
const WORTHWHILE_SAVING_BYTES = 100;
/** Each change between pieces and data ends a bundle, so a long queue needs more of a reason. */
const WORTHWHILE_SAVING_IN_A_QUEUE_BYTES = 800;

const LONG_QUEUE_MESSAGES = 16;

/** Whether the messages from `start` on that go to equally many are cheaper written once than for each. */
export function isWorthSharing(queue: Send[], start: number): boolean {
  const copies = queue[start]?.copies ?? 1;
  if (copies < 2) return false;
  let savedBytes = 0;
  for (let index = start; index < queue.length; index++) {
    const send = queue[index] as Send;
    if (send.copies !== copies) break;
    savedBytes += (copies - 1) * (COPY_OVERHEAD_BYTES + send.payload.bytes.length);
    if (savedBytes >= WORTHWHILE_SAVING_IN_A_QUEUE_BYTES) return true;
  }
  return savedBytes >= WORTHWHILE_SAVING_BYTES && queue.length - start < LONG_QUEUE_MESSAGES;
}
