import { LruMap } from '../../common/lru-map.ts';
import { BASE_LANES } from '../limits.ts';
import { EVERYONE, MessageFields } from '../link/classic-fields.ts';
import { decodeClaim, WriteLock } from '../link/classic-lock.ts';
import { LANE_IDLE_MS, Lane } from '../link/lane.ts';
import { CLASSIC, LANE_VARIABLES, laneNumberOf } from '../link/variables.ts';
import { type Frame, openWrapping, type Unread } from '../wire/frame.ts';
import type { Party, Report } from './sightings.ts';

type PartyAt = (alias: number) => Party;

function reportClaim(report: Report, variable: string, from: Party, rival: Party | undefined): void {
  const text = `${from.name} claims ${variable}${rival ? `, against ${rival.name}` : ''}`;
  report({ type: 'claim', from, ...(rival && { rival }) }, text);
}

/** Who claims which lane. Nobody releases one: it is free again when left idle. */
export class OverheardLanes {
  readonly #partyAt: PartyAt;
  readonly #report: Report;
  readonly #lanes = new Map<string, Lane>();
  /** Enough to tell a crowd. */
  readonly #wroteAtMsByWriter = new LruMap<number, number>(BASE_LANES + 1);

  constructor(partyAt: PartyAt, report: Report) {
    this.#partyAt = partyAt;
    this.#report = report;
  }

  handleFrame(variable: string, writer: number, nowMs: number): void {
    const lane = this.#lanes.get(variable) ?? new Lane(variable, laneNumberOf(variable) as number);
    this.#lanes.set(variable, lane);
    const { holder } = lane;
    if (holder !== writer && this.#isClaim(lane, nowMs)) {
      const rival = holder === undefined || lane.isFree(nowMs) ? undefined : this.#partyAt(holder);
      reportClaim(this.#report, variable, this.#partyAt(writer), rival);
    }
    lane.handleFrame(writer, nowMs);
    this.#wroteAtMsByWriter.set(writer, nowMs);
  }

  #isClaim(lane: Lane, nowMs: number): boolean {
    if (lane.number > BASE_LANES) return true;
    // With no lane free, peers write anywhere and claim nothing.
    if (LANE_VARIABLES.every((name) => this.#lanes.get(name)?.isFree(nowMs) === false)) return false;
    // Nor does a crowd, when it shares a lane or writes for those who read only the first few.
    const writers = [...this.#wroteAtMsByWriter.values()].filter((atMs) => nowMs - atMs < LANE_IDLE_MS);
    return writers.length <= BASE_LANES;
  }
}

/** The classic link's lock and handshakes, and the frames in its fields. */
export class OverheardClassic {
  readonly #partyAt: PartyAt;
  readonly #report: Report;
  readonly #lock = new WriteLock();
  readonly #fields = new MessageFields();

  constructor(partyAt: PartyAt, report: Report) {
    this.#partyAt = partyAt;
    this.#report = report;
  }

  handleVariable(name: string, value: string, nowMs: number): Frame | Unread | undefined {
    if (name === CLASSIC.lock) return this.#handleLock(value, nowMs);
    if (name === CLASSIC.ack) return value === '0' ? undefined : openWrapping.unwrap(value);
    const recipient = Number(this.#fields.get(CLASSIC.recipient));
    if (name === CLASSIC.recipient && value === '0' && recipient > EVERYONE) {
      const from = this.#partyAt(recipient);
      this.#report({ type: 'handshake', from }, `${from.name} has the frame, and sets the recipient to 0`);
    }
    const frame = this.#fields.handleVariable(name, value);
    if (typeof frame === 'object') this.#lock.handleMessage(frame.from, nowMs);
    return frame === 'stale' ? undefined : frame;
  }

  #handleLock(value: string, nowMs: number): Unread | undefined {
    const holder = this.#lock.holder === undefined ? undefined : this.#partyAt(this.#lock.holder);
    if (value === '0') {
      this.#report(
        { type: 'release', ...(holder && { from: holder }) },
        `${holder?.name ?? 'someone'} releases ${CLASSIC.lock}`,
      );
      this.#lock.handleRelease(nowMs);
      return undefined;
    }
    const claim = decodeClaim(value);
    if (!claim) return 'junk';
    const rival = holder?.alias === claim.alias ? undefined : holder;
    reportClaim(this.#report, CLASSIC.lock, this.#partyAt(claim.alias), rival);
    this.#lock.handleClaim(claim, nowMs);
    return undefined;
  }
}
