import { Throttle as ScratchThrottle } from '../../peer/scratch/play/page/throttle.ts';
import type { Write } from '../../protocol/link/link.ts';

/** The throttle of Scratch's client, with a count of the writes that it drops. */
export class Throttle extends ScratchThrottle<Write> {
  dropped = 0;

  override write(write: Write) {
    const dropped = super.write(write);
    if (dropped) this.dropped++;
    return dropped;
  }
}
