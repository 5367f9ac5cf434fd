import { callSafely } from '../../common/emitter.ts';
import { badOption } from '../../protocol/errors.ts';
import { Observer } from '../../protocol/observer/observer.ts';
import type { Sighting } from '../../protocol/observer/sightings.ts';
import { drawId } from '../../protocol/roster/self.ts';
import { drawNumber } from '../../protocol/wire/digits.ts';
import { nodeRuntime } from '../runtimes/node/runtime.ts';
import { serviceAt } from './address.ts';
import { Alarm } from './alarm.ts';
import { Connection } from './connection.ts';
import { resolveSettings } from './settings.ts';
import type { PeerOptions } from './types.ts';

export type { Party, Sighting } from '../../protocol/observer/sightings.ts';

/** `link` only chooses the default room: both links are always read. */
export type WatchOptions = Omit<PeerOptions, 'name'>;

export interface Watcher {
  readonly url: string;
  readonly room: string;
  /** Resolves on `close()`. Rejects if the server refuses us, or cannot be reached at the start. */
  readonly done: Promise<void>;
  close(): void;
}

/** Tells all that passes in a room. It sends the server a handshake, and nothing else. */
export function watchRoom(options: WatchOptions, onSighting: (sighting: Sighting) => void): Watcher {
  const runtime = { ...nodeRuntime, ...options.runtime };
  const name = `player${drawNumber(6, runtime.random)}`;
  const settings = resolveSettings({ ...options, name }, runtime.random);
  if (serviceAt(settings.url) === 'scratch' && options.account === undefined) {
    throw badOption('Scratch needs to know whose login this is. Give your username as the account.');
  }
  const { url, room, secret } = settings;
  const observer = new Observer(runtime.compressors);
  const startMs = runtime.clock.now();
  const alarm = new Alarm(runtime.clock, () => step((nowMs) => observer.handleTime(nowMs)));
  let settle: ((error?: unknown) => void) | undefined;
  let hasConnected = false;

  function step(handle: (nowMs: number) => void): void {
    handle(runtime.clock.now() - startMs);
    // The listener may close the watcher part way through.
    for (const sighting of observer.pollSightings()) if (settle) callSafely(onSighting, sighting);
    alarm.setBy(startMs + observer.deadlineMs);
  }

  function end(error?: unknown): void {
    connection.stop();
    alarm.stop();
    settle?.(error);
    settle = undefined;
  }

  const connection = new Connection(settings, runtime, {
    onConnect() {
      hasConnected = true;
      step((nowMs) => observer.handleConnect(nowMs));
    },
    onVariables(writes) {
      for (const { name, value } of writes) step((nowMs) => observer.handleVariable(name, value, nowMs));
    },
    onDisconnect(error) {
      step((nowMs) => observer.handleDisconnect(error, nowMs));
      if (error.code === 'refused' || !hasConnected) end(error);
    },
  });
  const done = new Promise<void>((resolve, reject) => {
    settle = (error) => (error ? reject(error) : resolve());
  });
  const open = async (): Promise<void> => {
    if (secret) observer.wrapping = await runtime.seal(drawId(runtime.random), secret, room);
    if (settle) connection.open();
  };
  open().catch(end);
  return { url, room, done, close: () => end() };
}
