import { Cloud, type CloudOptions, type Faults } from '../../../cloud-server/core/cloud.ts';
import type { Headers } from '../../../cloud-server/core/connection.ts';
import type { Store } from '../../../cloud-server/core/store.ts';

/** The pure cloud on a clock that the test moves. */
export function simulate(options: CloudOptions = {}, store?: Store) {
  const cloud = new Cloud(options, store);
  const reasons: string[] = [];
  let nowMs = 0;
  cloud.observers.add({ refused: (_connection, { reason }) => reasons.push(reason) });

  function connect(headers?: Headers) {
    const seen = {
      frames: [] as string[],
      heard: [] as { name: string; value: string | number; atMs: number }[],
      closeCode: undefined as number | undefined,
    };
    const connection = cloud.connect(
      {
        send(text) {
          seen.frames.push(text);
          for (const line of text.split('\n').filter((line) => line.startsWith('{'))) {
            const { name, value } = JSON.parse(line);
            seen.heard.push({ name, value, atMs: nowMs });
          }
        },
        close(code) {
          seen.closeCode = code;
        },
      },
      nowMs,
      headers,
    );
    const sendText = (text: string) => cloud.handleText(connection, text, nowMs);
    const send = (message: object) => sendText(JSON.stringify(message));
    return Object.assign(seen, {
      sendText,
      send,
      set: (value: unknown, name: unknown = '☁ x') => send({ method: 'set', name, value }),
      values: () => seen.heard.map(({ value }) => value),
      leave: () => cloud.handleClose(connection, nowMs),
    });
  }

  function join(room: unknown = '1', user: unknown = 'player') {
    const client = connect();
    client.send({ method: 'handshake', user, project_id: room });
    return client;
  }

  function wait(ms: number) {
    const endMs = nowMs + ms;
    while (cloud.nextDeadlineMs() <= endMs) {
      nowMs = cloud.nextDeadlineMs();
      cloud.handleTime(nowMs);
    }
    nowMs = endMs;
    cloud.rooms.releaseIdle(nowMs);
  }

  /** What a newcomer to the room is told. */
  function snapshot(room = '1') {
    const reader = join(room);
    wait(1000);
    reader.leave();
    return Object.fromEntries(reader.heard.map(({ name, value }) => [name, value]));
  }

  const setFaults = (faults: Faults) => cloud.setFaults(faults, nowMs);
  return { cloud, reasons, connect, join, wait, snapshot, setFaults, now: () => nowMs };
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}
