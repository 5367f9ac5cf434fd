import type { Command, Refused, Report } from '../report.ts';
import { byId, clockTime, counted, fillRow, listView, makeRow, setText } from './dom.ts';
import { faultControls } from './fault-controls.ts';
import { roomView } from './room-view.ts';

const RETRY_MS = 1000;
const cloudAddress = location.origin.replace(/^http/, 'ws');
const search = byId<HTMLInputElement>('search');
let socket: WebSocket | undefined;
let watchedRoom: string | undefined;
let refusals: Refused[] = [];
let isPaused = false;

function send(command: Command): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  byId('pause').ariaPressed = `${paused}`;
}

function watch(room: string): void {
  watchedRoom = room;
  setPaused(false);
  send({ type: 'watch', room });
}

function notify(text: string | undefined): void {
  byId('notice').hidden = text === undefined;
  setText(byId('notice'), text ?? '');
}

const room = roomView(send);
const showFaults = faultControls(send);

const showRooms = listView<Report['rooms'][number]>(
  byId('rooms'),
  ({ id }) => id,
  ({ id }) => Object.assign(makeRow(['', ''], 'button'), { onclick: () => watch(id) }),
  (row, { id, clients }) => {
    fillRow(row, [id, counted(clients, 'client')]);
    row.ariaPressed = `${id === watchedRoom}`;
  },
);

const showRefusals = listView<Refused>(
  byId('refusals'),
  ({ id }) => id,
  () => makeRow(['dim', '', 'dim', 'reason', 'number']),
  (row, { atMs, user, clientId, room, reason, closeCode, count }) => {
    const outcome = closeCode ? `Disconnected. ${reason}` : reason;
    const where = room === undefined ? '' : `room ${room}`;
    fillRow(row, [
      clockTime(atMs),
      `${user || 'client'} #${clientId}`,
      where,
      outcome,
      count > 1 ? `×${count}` : '',
    ]);
  },
);

function show(report: Report): void {
  const { totals, rooms } = report;
  refusals = report.refusals ?? refusals;
  room.record(report);
  byId('console').hidden = byId('pause').hidden = false;
  notify(report.storeTrouble ?? report.complaint);
  showFaults(report.faults);
  if (watchedRoom === undefined && rooms[0]) watch(rooms[0].id);
  showRooms(rooms);
  if (isPaused) return;
  const counts = [
    counted(totals.rooms, 'room'),
    counted(totals.clients, 'client'),
    counted(totals.writes, 'write'),
  ];
  setText(byId('totals'), [`profile ${report.profile}`, ...counts].join(' · '));
  showRefusals(refusals);
  room.show(report);
}

function connect(): void {
  const token = /token=([\w-]+)/.exec(location.hash)?.[1];
  if (!token) {
    notify('The console needs its token. Open the whole link that "cloudpost serve" printed.');
    setTimeout(connect, RETRY_MS);
    return;
  }
  socket = new WebSocket(`${cloudAddress}/console/feed`, ['console', token]);
  socket.onopen = () => {
    send({ type: 'search', text: search.value });
    if (watchedRoom !== undefined) watch(watchedRoom);
  };
  socket.onmessage = ({ data }) => show(JSON.parse(data));
  socket.onclose = () => {
    notify(
      'The server has stopped, or this link is not its own. Each start of "cloudpost serve" prints a new link.',
    );
    setTimeout(connect, RETRY_MS);
  };
}

setText(byId('address'), cloudAddress);
search.oninput = () => send({ type: 'search', text: search.value });
byId('pause').onclick = () => setPaused(!isPaused);
connect();
