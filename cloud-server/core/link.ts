import type { Connection } from './connection.ts';
import { DeadlineQueue } from './deadline-queue.ts';
import type { FaultDice } from './faults.ts';
import type { Settings } from './profiles.ts';
import type { Update } from './room.ts';
import { setLine } from './wire.ts';

/** Longer than the gap between a paced client's writes, so that a held delivery really is overtaken. */
const MAX_REORDER_MS = 400;

/** The way from the cloud to each reader: its delay, and the faults that strike deliveries. */
export class Link {
  #inFlight = new DeadlineQueue<{ reader: Connection; text: string }>();
  #dice: FaultDice;
  #ending: string;

  constructor(settings: Settings, dice: FaultDice) {
    this.#dice = dice;
    this.#ending = settings.endsFramesWithNewline ? '\n' : '';
  }

  /** Sends updates as one frame, but for those that a fault strikes. */
  sendUpdates(reader: Connection, updates: readonly Update[], nowMs: number): void {
    let lines = '';
    for (const update of updates) {
      const line = this.#dice.altersDeliveries ? this.#afterFaults(reader, update, nowMs) : update.line;
      if (line !== '') lines = lines === '' ? line : `${lines}\n${line}`;
    }
    if (lines !== '') this.sendLines(reader, lines, nowMs);
  }

  /** Sends one frame, late perhaps, but intact and behind all earlier ones. */
  sendLines(reader: Connection, lines: string, nowMs: number): void {
    const delayMs = this.#dice.drawDelayMs();
    if (delayMs === 0 && reader.heldBytes === 0) {
      reader.client.send(lines + this.#ending);
      return;
    }
    reader.lastDueMs = Math.max(reader.lastDueMs, nowMs + delayMs);
    this.#hold(reader, lines, reader.lastDueMs);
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

  #hold(reader: Connection, lines: string, dueMs: number): void {
    const text = lines + this.#ending;
    reader.heldBytes += text.length;
    this.#inFlight.add(dueMs, { reader, text });
  }

  /** What is left to send in its turn: nothing, if the update was lost or held back. */
  #afterFaults(reader: Connection, update: Update, nowMs: number): string {
    const dice = this.#dice;
    const { loss, damage, repeat, reorder } = dice.faults;
    if (dice.strikes(loss)) return '';
    let line = dice.strikes(damage) ? setLine(update.name, dice.damaged(`${update.value}`)) : update.line;
    if (dice.strikes(repeat)) line = `${line}\n${line}`;
    if (!dice.strikes(reorder)) return line;
    this.#hold(reader, line, nowMs + dice.drawDelayMs() + dice.roll() * MAX_REORDER_MS);
    return '';
  }
}
