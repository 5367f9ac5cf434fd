import { encodeLine } from '../../peer/client/cloud-messages.ts';
import { firstSeqno, SEQNO_MODULUS } from '../../protocol/channel/window.ts';
import type { HelloRecord } from '../../protocol/roster/records.ts';
import { type Frame, openWrapping } from '../../protocol/wire/frame.ts';
import { encodeRecord, type FrameRecord } from '../../protocol/wire/records.ts';
import type { Machine, World } from '../sim/world.ts';

const EPOCH = 50_000;

/** A peer that pairs properly with a victim, and then writes anything at all, with a correct CRC. */
export class HostilePeer {
  readonly hello: HelloRecord;
  victimAlias = 0;
  seqno = 0;
  #count = 0;

  constructor(
    readonly world: World,
    readonly victim: Machine,
    readonly alias: number,
  ) {
    const id = `9${String(alias).padStart(18, '0')}`;
    this.hello = {
      type: 'hello',
      purpose: 0,
      id,
      epoch: EPOCH,
      reads: 2,
      limitBytes: 2 ** 20,
      name: `foe${alias}`,
    };
  }

  writeDigits(records: string) {
    const value = openWrapping.wrap(`${this.alias}${this.#count++ % 10}${records}`);
    // Straight into the victim's socket, since no server would pass on so much so fast.
    this.victim.inject(
      encodeLine('set', 'foe', '1', { name: this.world.link === 'lanes' ? '☁ lane 8' : '☁ ack', value }),
    );
  }

  write(...records: FrameRecord[]) {
    this.writeDigits(records.map(encodeRecord).join(''));
  }

  writeData(digits: string, starts = false) {
    this.write({ type: 'data', to: this.victimAlias, seqno: this.seqno, starts, digits });
    this.seqno = (this.seqno + 1) % SEQNO_MODULUS;
  }

  /** Also takes up a new pairing, after the victim has given up the last. */
  async pair() {
    const { victim, alias } = this;
    victim.writes.length = 0;
    this.write(this.hello, {
      type: 'greetings',
      greetings: [{ to: this.victimAlias || 1000, mine: EPOCH, yours: 0, asks: true }],
    });
    const find = () => {
      for (const { value } of victim.writes.splice(0)) {
        const { from, records = [] } = openWrapping.unwrap(value) as Frame;
        const greeting = records
          .flatMap((r) => (r.type === 'greetings' ? r.greetings : []))
          .find(({ to }) => to === alias);
        if (!greeting) continue;
        this.victimAlias = from;
        this.seqno = firstSeqno(EPOCH, greeting.mine);
        this.write(this.hello, {
          type: 'greetings',
          greetings: [{ to: from, mine: EPOCH, yours: greeting.mine, asks: false }],
        });
        return true;
      }
      return false;
    };
    await this.world.runUntil(find, 60_000);
  }
}
