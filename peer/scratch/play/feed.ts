import * as v from 'valibot';
import type { WebSocket } from 'ws';
import type { CloudControls } from '../../../common/embedding.ts';
import type { Entry, Order, Report } from './page/messages.ts';
import { PLAYERS } from './players.ts';
import { Traffic } from './traffic.ts';

const BATCH_MS = 200;
const MAX_BATCH_ENTRIES = 500;
const MAX_DELAY_MS = 60_000;

const upTo = (most: number) => v.pipe(v.number(), v.minValue(0), v.maxValue(most));
const ORDER: v.GenericSchema<string, Order> = v.pipe(
  v.string(),
  v.parseJson(),
  v.variant('type', [
    v.object({ type: v.literal('add') }),
    v.object({ type: v.literal('remove'), name: v.string() }),
    v.object({ type: v.literal('faults'), faults: v.object({ loss: upTo(1), delayMs: upTo(MAX_DELAY_MS) }) }),
    v.object({ type: v.literal('empty') }),
  ]),
);

function send(page: WebSocket, report: Report): void {
  page.send(JSON.stringify(report));
}

/** Talks to the open pages. It hands out the players' names, so that two tabs never share one. */
export class Feed {
  readonly #cloud: CloudControls;
  readonly #traffic = new Traffic();
  readonly #pages = new Set<WebSocket>();
  readonly #pagesByPlayer = new Map<string, WebSocket>();
  #entries: Entry[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(cloud: CloudControls) {
    this.#cloud = cloud;
  }

  addPage(page: WebSocket, playerCount: number, problem: string | undefined): void {
    this.#pages.add(page);
    page.on('error', () => page.terminate());
    page.on('message', (text) => {
      const order = v.safeParse(ORDER, `${text}`);
      if (order.success) this.#obey(page, order.output);
    });
    page.on('close', () => {
      this.#pages.delete(page);
      for (const [name, owner] of this.#pagesByPlayer) if (owner === page) this.#pagesByPlayer.delete(name);
    });
    send(page, { type: 'faults', faults: this.#cloud.faults });
    send(page, { type: 'traffic', variables: this.#traffic.variables, entries: [] });
    if (problem) send(page, { type: 'unreadable', problem });
    for (let count = 0; count < playerCount; count++) this.#seat(page);
  }

  report(report: Report, except?: WebSocket): void {
    for (const page of this.#pages) if (page !== except) send(page, report);
  }

  handleWrite(user: string, variable: string, value: string): void {
    this.#log(this.#traffic.handleWrite(user, variable, value, performance.now()));
  }

  handleRefusal(user: string, kind: string, reason: string): void {
    this.#log([{ user, topic: `refused ${kind}`, text: reason, isProblem: true }]);
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const page of this.#pages) page.terminate();
  }

  #obey(page: WebSocket, order: Order): void {
    switch (order.type) {
      case 'add':
        this.#seat(page);
        break;
      case 'remove':
        this.#pagesByPlayer.delete(order.name);
        break;
      case 'faults':
        this.#cloud.setFaults(order.faults);
        this.report(order, page);
        break;
      case 'empty':
        this.#cloud.empty();
        this.#traffic.clear();
        this.#entries = [];
        this.#log([]);
        break;
    }
  }

  #seat(page: WebSocket): void {
    const number = PLAYERS.findIndex(({ name }) => !this.#pagesByPlayer.has(name));
    const name = PLAYERS[number]?.name;
    if (name) this.#pagesByPlayer.set(name, page);
    send(page, name ? { type: 'seat', seat: { name, number } } : { type: 'full' });
  }

  #log(entries: Entry[]): void {
    if (this.#entries.length < MAX_BATCH_ENTRIES) this.#entries.push(...entries);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.report({ type: 'traffic', variables: this.#traffic.variables, entries: this.#entries.splice(0) });
    }, BATCH_MS).unref();
  }
}
