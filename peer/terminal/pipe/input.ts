import { parseJson } from '../../../common/json.ts';
import { CloudpostError, type Outcome } from '../../../protocol/errors.ts';
import { MAX_MESSAGE_BYTES } from '../../../protocol/limits.ts';
import type { Data, Peer, Recipient } from '../../client/types.ts';
import { fieldsOf } from '../message-fields.ts';
import { counted, messageOf } from '../plain-text.ts';
import { dataIn, type Instruction, idIn, instructionIn } from './instructions.ts';
import { inUtf8, linesOf } from './lines.ts';
import type { OpenRequests } from './open-requests.ts';
import type { Reporter } from './reporter.ts';

/** JSON may spend six bytes on each of a message's. */
const MAX_LINE_BYTES = 8 * MAX_MESSAGE_BYTES;
/** Reading pauses here. Both are below the library's limits, which would refuse a send. */
const MAX_SENDS_UNDER_WAY = 5000;
const MAX_BYTES_UNDER_WAY = 16 * MAX_MESSAGE_BYTES;

const isBlank = (line: Buffer): boolean => line.toString().trim() === '';

/** Carries out the lines of input. A line is under way until its result has been written. */
export class Input {
  failedLines = 0;
  readonly #peer: Peer;
  readonly #reporter: Reporter;
  readonly #requests: OpenRequests;
  #sends = 0;
  #bytes = 0;
  #onLineDone = (): void => {};

  constructor(peer: Peer, reporter: Reporter, requests: OpenRequests) {
    this.#peer = peer;
    this.#reporter = reporter;
    this.#requests = requests;
  }

  /** Resolves when the input has ended, and none of its lines is under way. */
  async read(source: AsyncIterable<Buffer>): Promise<void> {
    let number = 0;
    for await (const line of linesOf(inUtf8(source), MAX_LINE_BYTES)) {
      number++;
      if (line && isBlank(line)) continue;
      void this.#runLine(line, number);
      await this.#waitUntil(() => this.#sends < MAX_SENDS_UNDER_WAY && this.#bytes < MAX_BYTES_UNDER_WAY);
    }
    this.#requests.stop();
    await this.#waitUntil(() => this.#sends === 0);
  }

  async #waitUntil(isMet: () => boolean): Promise<void> {
    while (!isMet()) await new Promise<void>((resolve) => (this.#onLineDone = resolve));
  }

  async #runLine(line: Buffer | undefined, number: number): Promise<void> {
    const byteCount = line?.length ?? 0;
    let sends = 1;
    let result: object | undefined;
    this.#sends += sends;
    this.#bytes += byteCount;
    try {
      if (!line) throw new Error(`it is longer than ${counted(MAX_LINE_BYTES, 'byte')}.`);
      const instruction = instructionIn(parseJson(line));
      const id = instruction.type === 'answer' ? undefined : instruction.id;
      sends = Math.max(1, this.#recipientCount(instruction));
      this.#sends += sends - 1;
      result = (await this.#obey(instruction)) ?? (id === undefined ? undefined : { type: 'done', id });
    } catch (error) {
      this.failedLines++;
      result = { type: 'error', id: line && idIn(line), line: number, ...failureIn(error, number) };
    }
    // The reporter ends the command if it cannot write.
    if (result) await this.#reporter.report(result).catch(() => {});
    this.#sends -= sends;
    this.#bytes -= byteCount;
    this.#onLineDone();
  }

  #recipientCount(instruction: Instruction): number {
    if (instruction.type === 'broadcast') return this.#peer.users.length + this.#peer.away.length;
    return 'to' in instruction && Array.isArray(instruction.to) ? instruction.to.length : 1;
  }

  /** Resolves with a line to print, if there is more to say than that it is done. */
  async #obey(instruction: Instruction): Promise<object | undefined> {
    const peer = this.#peer;
    const { type, id } = instruction;
    if (type === 'users') return { type, id, users: peer.users, away: peer.away };
    const data = dataIn(instruction);
    if (type === 'answer') {
      if (instruction.error === undefined) this.#requests.answer(id, data);
      else this.#requests.fail(id, instruction.error);
      return;
    }
    const options = { timeoutMs: instruction.timeout && instruction.timeout * 1000 };
    if (type === 'request') {
      const answer = await peer.request(instruction.to, instruction.topic, data, options);
      return { type: 'answer', id, ...fieldsOfAnswer(answer) };
    }
    if (type === 'broadcast') checkAllReached(await peer.broadcast(data, options));
    else if (type === 'send') await peer.send(instruction.to as Recipient, data, options);
    else await peer.notify(instruction.to as Recipient, instruction.topic, data, options);
  }
}

/** The request has been carried out by now, so a failure must not be put down to the bot's line. */
function fieldsOfAnswer(answer: Data): object {
  try {
    return fieldsOf(answer);
  } catch (error) {
    const text = `Cannot use the answer: ${messageOf(error)}`;
    throw new CloudpostError('handler-failed', text, { delivery: 'unknown' });
  }
}

function checkAllReached(outcomes: Outcome[]): void {
  if (outcomes.some(({ ok }) => !ok)) throw new CloudpostError('some-failed', '', { outcomes });
}

function failureIn(error: unknown, number: number): object {
  if (!(error instanceof CloudpostError)) {
    return { code: 'bad-line', message: `Cannot use line ${number}: ${messageOf(error)}` };
  }
  const { code, message, delivery, outcomes } = error;
  if (!outcomes) return { code, message, delivery };
  const missed = outcomes.flatMap((one) => (one.ok ? [] : { to: one.to, ...failureIn(one.error, number) }));
  return { code, message: `${missed.length} of ${outcomes.length} did not confirm it.`, missed };
}
