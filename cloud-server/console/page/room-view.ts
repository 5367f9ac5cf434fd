import type { Command, Preview, Report, RoomReport } from '../report.ts';
import { byId, clockTime, counted, fillRow, listView, makeRow, setText } from './dom.ts';
import { type LabelledWrite, type Lane, RoomHistory } from './room-history.ts';
import { drawLane } from './timeline.ts';

const RATE_WINDOW_MS = 2000;

function showValue(value: Preview | undefined): string {
  if (!value) return '(deleted)';
  return value.length > value.text.length ? `${value.text}…` : value.text;
}

/** The watched room: its clients and their timeline, its variables, and its latest writes. */
export function roomView(send: (command: Command) => void) {
  let history = new RoomHistory();
  let roomId: string | undefined;
  let nowMs = 0;

  const showClients = listView<Lane>(
    byId('clients'),
    ({ id }) => id,
    ({ id }) => {
      const drop = Object.assign(document.createElement('button'), {
        textContent: 'Drop',
        title: 'Cut this socket',
      });
      drop.onclick = () => send({ type: 'drop', clientId: id });
      return makeRow(['', 'dim', 'number', document.createElement('canvas'), drop]);
    },
    (row, lane) => {
      const recent = lane.writes.filter(({ atMs }) => nowMs - atMs < RATE_WINDOW_MS).length;
      const whereabouts = lane.isConnected || lane.id === 0 ? lane.address : 'left';
      fillRow(row, [lane.label, whereabouts, `${(recent * 1000) / RATE_WINDOW_MS}/s`]);
      row.classList.toggle('gone', !lane.isConnected);
      drawLane(row.children[3] as HTMLCanvasElement, lane, history, nowMs);
    },
  );

  const showVariables = listView<RoomReport['variables'][number]>(
    byId('variables'),
    ({ name }) => name,
    () => makeRow(['name', 'value', 'number', 'dim']),
    (row, { name, value }) => {
      const last = history.lastWrites.get(name);
      const by = last ? `${last.writer}, ${Math.max(0, Math.floor((nowMs - last.atMs) / 1000))} s ago` : '';
      fillRow(row, [name, showValue(value), counted(value.length, 'char'), by]);
      row.style.setProperty('--colour', history.colourOf(name));
    },
  );

  const showWrites = listView<LabelledWrite>(
    byId('writes'),
    (write) => write,
    ({ atMs, writer, name, value }) => {
      const row = makeRow(['dim', '', 'name', 'value']);
      fillRow(row, [clockTime(atMs), writer, name, showValue(value)]);
      row.style.setProperty('--colour', history.colourOf(name));
      return row;
    },
    () => {},
  );

  document.addEventListener('click', ({ target }) =>
    (target as Element).closest('.value')?.classList.toggle('open'),
  );
  byId('clear').onclick = () => {
    if (roomId !== undefined && confirm('Delete every variable of this room?'))
      send({ type: 'clear', room: roomId });
  };

  return {
    /** Called for every report, so that nothing is missed while the page is paused. */
    record({ room, nowMs }: Report): void {
      if (!room) return;
      if (room.id !== roomId) history = new RoomHistory();
      roomId = room.id;
      history.add(room, nowMs);
    },

    show(report: Report): void {
      const { room } = report;
      nowMs = report.nowMs;
      byId('welcome').hidden = room !== undefined;
      byId('room').hidden = byId('history').hidden = room === undefined;
      if (!room) return;
      setText(byId('room-id'), room.id);
      setText(byId('variable-count'), `${room.variables.length} of ${report.maxVariables}`);
      setText(
        byId('skipped'),
        history.skippedWrites > 0 ? `${counted(history.skippedWrites, 'write')} came too fast to show` : '',
      );
      showVariables(room.variables);
      showClients([...history.lanes.values()]);
      showWrites(history.latest);
    },
  };
}
