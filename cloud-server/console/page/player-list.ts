import type { Command } from '../report.ts';
import { confirmThen } from './confirm.ts';
import { byId, fillRow, part, setAction, setText } from './dom.ts';
import { listView } from './list-view.ts';
import type { RoomHistory } from './room-history.ts';
import type { Seat } from './seating.ts';
import { drawTimelines } from './timeline.ts';
import { playerLabel } from './words.ts';

const RATE_WINDOW_MS = 2000;

export function playerList(send: (command: Command) => void): (history: RoomHistory, nowMs: number) => void {
  const list = byId('players');

  const showRows = listView<{ seat: Seat; perSecond: number }>(
    list,
    'player-row',
    ({ seat }) => seat,
    (row, { seat: { clientId, user, address, isConnected }, perSecond }) => {
      const label = playerLabel(clientId, user);
      const whereabouts = clientId === 0 ? '' : `#${clientId} · ${isConnected ? address : 'left'}`;
      fillRow(row, { who: user || label, where: whereabouts, rate: `${perSecond}/s` });
      row.classList.toggle('gone', !isConnected);
      const effect = 'This cuts the connection. Most games then reconnect by themselves.';
      const drop = () =>
        confirmThen({ action: 'Drop', target: label, effect }, () => send({ type: 'drop', clientId }));
      part(row, 'drop').ariaLabel = `Drop ${label}`;
      setAction(part(row, 'drop'), isConnected ? drop : undefined);
    },
  );

  return function show(history, nowMs) {
    const { seats } = history.seating;
    showRows(
      seats.map((seat) => {
        const recent = seat.writes.filter(({ atMs }) => nowMs - atMs < RATE_WINDOW_MS).length;
        return { seat, perSecond: (recent * 1000) / RATE_WINDOW_MS };
      }),
    );
    const connected = seats.filter(({ isConnected }) => isConnected).length;
    const gone = seats.filter(({ clientId }) => clientId !== 0).length - connected;
    setText(byId('player-count'), `${connected} here${gone > 0 ? `, ${gone} gone` : ''}`);
    setAction(byId('tidy'), () => {
      history.seating.tidy();
      show(history, nowMs);
    });
    drawTimelines([...list.querySelectorAll('canvas')], history, nowMs);
  };
}
