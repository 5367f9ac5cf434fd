import type { Command, RoomListReport } from '../report.ts';
import { byId, fillRow, isPointedAt, setAction, setText } from './dom.ts';
import { listView } from './list-view.ts';
import { counted, digits } from './words.ts';

/** Bounds a list that only grows while a mouse rests on it. */
const MAX_HELD_ROWS = 300;

interface Row {
  id: string;
  /** Absent if the room is no longer on this page. */
  clients?: number;
}

/** The fresh rows in the places of the shown ones, with newcomers at the end. */
function inPlace(shown: Row[], fresh: Row[]): Row[] {
  const rows = [...shown.map(({ id }) => ({ id })), ...fresh];
  return [...new Map(rows.map((row) => [row.id, row])).values()].slice(0, MAX_HELD_ROWS);
}

function summary({ listed, skipped, total, lastPage, isComplete, trouble }: RoomListReport): string {
  if (trouble !== undefined) return `Stored rooms are missing. ${trouble}`;
  if (!isComplete) return 'Searching…';
  if (lastPage === 0) return counted(total, 'room');
  return `${digits(skipped + 1)}–${digits(skipped + listed.length)} of ${digits(total)}`;
}

export function roomList(send: (command: Command) => void, choose: (room: Row) => void) {
  const list = byId('rooms');
  const search = byId<HTMLInputElement>('search');
  let shown = { query: '', rows: [] as Row[] };
  let watchedRoom: string | undefined;
  let page = 0;

  const showRows = listView<Row>(
    list,
    'room-row',
    ({ id }) => id,
    (row, room) => {
      const { id, clients } = room;
      fillRow(row, { id, use: clients ? counted(clients, 'player') : clients === 0 ? 'stored' : '' });
      row.title = id;
      row.ariaPressed = `${id === watchedRoom}`;
      row.onclick = () => choose(room);
    },
  );

  function turnTo(wanted: number): void {
    page = wanted;
    send({ type: 'search', text: search.value, page });
  }

  search.oninput = () => turnTo(0);

  return {
    askAgain: () => turnTo(page),

    show(rooms: RoomListReport, watched: string | undefined): void {
      setText(byId('room-count'), summary(rooms));
      const query = `${rooms.page} ${rooms.search}`;
      // Without its stored rooms the list would shrink, and grow again a moment later.
      if (!rooms.isComplete && rooms.trouble === undefined && query === shown.query) return;
      if (query !== shown.query) list.scrollTop = 0;
      const isHeld = query === shown.query && isPointedAt(list);
      shown = { query, rows: isHeld ? inPlace(shown.rows, rooms.listed) : rooms.listed };
      watchedRoom = watched;
      page = rooms.page;
      showRows(shown.rows);
      setAction(byId('previous'), page > 0 ? () => turnTo(rooms.page - 1) : undefined);
      setAction(byId('next'), page < rooms.lastPage ? () => turnTo(rooms.page + 1) : undefined);
    },
  };
}
