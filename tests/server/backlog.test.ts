import { EventEmitter } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PROFILES } from '../../cloud-server/core/profiles.ts';
import { Backlog } from '../../cloud-server/shell/backlog.ts';

/** A room with one reader who is 2 MiB behind, one writer who floods it, and one who plays. */
function congestedRoom() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const room = {};
  const [reader, flooder, player] = [1, 2, 3].map(() => ({
    connection: { room, state: 'open' },
    stream: Object.assign(new EventEmitter(), { writableLength: 2 ** 21 }),
    webSocket: { pause: vi.fn(), resume: vi.fn() },
  }));
  const drop = vi.fn();
  const backlog = new Backlog(PROFILES.host, drop);
  backlog.noteWaiting(reader, 100_000);
  backlog.noteWritten(flooder, 100_000);
  backlog.noteWritten(player, 300);
  return { backlog, drop, reader, flooder: flooder.webSocket, player: player.webSocket };
}

test('a flood waits for a reader who catches up, and a player never waits', () => {
  const { backlog, reader, flooder, player } = congestedRoom();
  expect(flooder.pause).toHaveBeenCalled();
  expect(flooder.resume).not.toHaveBeenCalled();
  expect(player.pause).not.toHaveBeenCalled();
  reader.stream.emit('drain');
  expect(flooder.resume).toHaveBeenCalled();
  expect(backlog.totalBytes).toBe(0);
});

test('a reader who does not catch up holds the flood for one second, and is then dropped', () => {
  const { backlog, drop, reader, flooder } = congestedRoom();
  vi.advanceTimersByTime(1000);
  expect(flooder.resume).toHaveBeenCalled();
  expect(drop).not.toHaveBeenCalled();
  reader.stream.writableLength = 2 ** 23;
  backlog.noteWaiting(reader, 100_000);
  expect(drop).toHaveBeenCalledWith(reader);
});
