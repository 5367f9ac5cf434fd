import { DeadlineQueue } from '../../common/deadline-queue.ts';
import type { Connection } from './connection.ts';
import type { FaultDice } from './faults.ts';
import type { Settings } from './profiles.ts';
import type { Update } from './room.ts';
import { setLine } from './wire.ts';

/** Longer than the gap between a paced client's writes, so that a held delivery really is overtaken. */
const MAX_REORDER_MS = 400;

/** An update and its wire text, made once for all readers. */
export interface Line {
  update: Update;
  text: string;
}

interface Delivery {
  reader: Connection;
  text: string;
  sentAtMs: number;
}

/** The way from the cloud to each reader: its delay, and the faults that strike deliveries. */
export class Link {
  #inFlight = new DeadlineQueue<Delivery>();
  #dice: FaultDice;
  #ending: string;
  #maxHeldBytes: number;
  #onOverflow: (reader: Connection, nowMs: number) => void;

  constructor(settings: Settings, dice: FaultDice, onOverflow: (reader: Connection, nowMs: number) => void) {
    this.#dice = dice;
    this.#ending = settings.endsFramesWithNewline ? '\n' : '';
    // A full room's snapshot must fit too.
    this.#maxHeldBytes = settings.maxQueuedBytes + settings.maxVariables * settings.maxValueLength;
    this.#onOverflow = onOverflow;
  }

  /** Whether a frame may skip the link, since it would come out at once and unchanged. */
  isTransparent(): boolean {
    const { altersDeliveries, faults } = this.#dice;
    const isInstant = faults.delayMs + faults.jitterMs === 0 && this.nextDueMs() === Infinity;
    return isInstant && !altersDeliveries && this.#ending === '';
  }

  /** Sends the lines as one frame, but for those that a fault strikes. */
  sendLines(reader: Connection, lines: readonly Line[], nowMs: number): void {
    let frame = '';
    for (const line of lines) {
      const text = this.#dice.altersDeliveries ? this.#afterFaults(reader, line, nowMs) : line.text;
      if (text !== '') frame = frame === '' ? text : `${frame}\n${text}`;
    }
    if (frame !== '') this.sendIntact(reader, frame, nowMs);
  }

  /** Sends one frame, late perhaps, but whole and behind all earlier ones. */
  sendIntact(reader: Connection, frame: string, nowMs: number): void {
    const delayMs = this.#dice.drawDelayMs();
    if (delayMs === 0 && reader.heldBytes === 0) {
      reader.client.send(frame + this.#ending);
      return;
    }
    reader.lastDueMs = Math.max(reader.lastDueMs, nowMs + delayMs);
    this.#hold(reader, frame, reader.lastDueMs, nowMs);
  }

  /** Changes the faults. If that shortens the delay, what is on its way no longer waits out the old one. */
  changeFaults(change: () => void, nowMs: number): void {
    const { faults } = this.#dice;
    const oldLongestMs = faults.delayMs + faults.jitterMs;
    change();
    const longestMs = faults.delayMs + faults.jitterMs;
    if (longestMs < oldLongestMs) this.#hurry(longestMs, nowMs);
  }

  nextDueMs(): number {
    return this.#inFlight.nextDueMs();
  }

  deliverDue(nowMs: number): void {
    for (let due = this.#inFlight.takeDue(nowMs); due; due = this.#inFlight.takeDue(nowMs)) {
      due.reader.heldBytes -= due.text.length;
      if (due.reader.state === 'open') due.reader.client.send(due.text);
    }
  }

  /** A later frame never gets an earlier limit, and ties keep their order, so nothing is overtaken. */
  #hurry(longestMs: number, nowMs: number): void {
    const old = this.#inFlight;
    this.#inFlight = new DeadlineQueue();
    for (let dueMs = old.nextDueMs(); dueMs < Infinity; dueMs = old.nextDueMs()) {
      const delivery = old.takeDue(dueMs) as Delivery;
      const { reader, sentAtMs } = delivery;
      this.#inFlight.add(Math.min(dueMs, Math.max(nowMs, sentAtMs + longestMs)), delivery);
      reader.lastDueMs = Math.min(reader.lastDueMs, nowMs + longestMs);
    }
  }

  #hold(reader: Connection, frame: string, dueMs: number, nowMs: number): void {
    const text = frame + this.#ending;
    reader.heldBytes += text.length;
    this.#inFlight.add(dueMs, { reader, text, sentAtMs: nowMs });
    if (reader.heldBytes > this.#maxHeldBytes) this.#onOverflow(reader, nowMs);
  }

  /** What is left to send in its turn: nothing, if the line was lost or held back. */
  #afterFaults(reader: Connection, line: Line, nowMs: number): string {
    const dice = this.#dice;
    const { loss, damage, repeat, reorder } = dice.faults;
    if (dice.strikes(loss)) return '';
    let text = dice.strikes(damage)
      ? setLine(line.update.name, dice.damaged(`${line.update.value}`))
      : line.text;
    if (dice.strikes(repeat)) text = `${text}\n${text}`;
    if (!dice.strikes(reorder)) return text;
    this.#hold(reader, text, nowMs + dice.drawDelayMs() + dice.roll() * MAX_REORDER_MS, nowMs);
    return '';
  }
}
