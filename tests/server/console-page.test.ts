import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Feed } from '../../cloud-server/console/page/feed.ts';
import { Seating } from '../../cloud-server/console/page/seating.ts';

describe("players' rows", () => {
  /** Takes players as in "ann1", and gives the rows, with those who have left in brackets. */
  function seat(seating, players, nowMs) {
    const clients = players.split(' ').map((text) => ({ id: Number(text.slice(3)), user: text.slice(0, 3) }));
    seating.update({ clients, writes: [] }, nowMs);
    return seating.seats
      .map(({ user, clientId, isConnected }) => (isConnected ? user + clientId : `(${user})`))
      .join(' ');
  }

  test('start in order of name, and never move as others come and go', () => {
    const seating = new Seating();
    expect(seat(seating, 'cat1 bob2 ann3', 0)).toBe('ann3 bob2 cat1');
    expect(seat(seating, 'cat1 abe4', 200)).toBe('(ann) (bob) cat1 abe4');
    expect(seat(seating, 'cat1 abe4', 60_000)).toBe('(ann) (bob) cat1 abe4');
    expect(seat(seating, 'cat1 abe4 bob5', 60_200)).toBe('(ann) bob5 cat1 abe4');
    expect(seat(seating, 'cat1 abe4 bob5 dan6', 60_400)).toBe('dan6 bob5 cat1 abe4');
  });

  test('are not handed on just after a gap in the reports, and namesakes get one each', () => {
    const seating = new Seating();
    seat(seating, 'ann1 bob2', 0);
    expect(seat(seating, 'bob2 bob3', 60_000)).toBe('(ann) bob2 bob3');
  });

  test('are sorted and thinned when asked', () => {
    const seating = new Seating();
    seat(seating, 'bob1 cat2', 0);
    seat(seating, 'cat2 ann3', 200);
    seating.tidy();
    expect(seat(seating, 'cat2 ann3', 400)).toBe('ann3 cat2');
  });
});

describe('the feed', () => {
  function connect() {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const sockets = [];
    const events = [];
    const open = () => sockets[sockets.push({ send: vi.fn(), close: vi.fn() }) - 1];
    const feed = new Feed(open, {
      opened: () => events.push('opened'),
      reported: () => events.push('report'),
      lost: (loss) => events.push(loss),
    });
    feed.connect();
    sockets[0].onopen();
    return { feed, sockets, events, report: () => sockets.at(-1).onmessage({ data: '{}' }) };
  }

  test('says within 3 s that it is silent, and sends nothing until it hears again', () => {
    const { feed, sockets, events, report } = connect();
    vi.advanceTimersByTime(2900);
    report();
    vi.advanceTimersByTime(2900);
    expect(events).toEqual(['opened', 'report']);
    vi.advanceTimersByTime(100);
    feed.send({ type: 'drop', clientId: 1 });
    report();
    feed.send({ type: 'drop', clientId: 2 });
    expect(events.slice(2)).toEqual(['silent', 'report']);
    expect(sockets[0].send.mock.calls).toEqual([['{"type":"drop","clientId":2}']]);
    expect([0, 1].map((commandsRead) => feed.isCurrent({ commandsRead }))).toEqual([false, true]);
  });

  test('replaces a socket that stays silent, never opens or closes', () => {
    const { sockets, events } = connect();
    vi.advanceTimersByTime(14_000);
    sockets[2].onclose();
    vi.advanceTimersByTime(1000);
    expect(sockets.map(({ close }) => close.mock.calls.length)).toEqual([1, 1, 1, 0]);
    expect(events.at(-1)).toBe('closed');
  });
});
