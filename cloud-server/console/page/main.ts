import type { Command, Report } from '../report.ts';
import { readAddress, writeAddress } from './address.ts';
import { withdrawQuestion } from './confirm.ts';
import { byId, setText } from './dom.ts';
import { faultControls } from './fault-controls.ts';
import { Feed } from './feed.ts';
import { showRefusals } from './refusal-lists.ts';
import { roomList } from './room-list.ts';
import { roomView } from './room-view.ts';
import { showLive, showLost } from './status.ts';
import { openTab } from './tabs.ts';
import { counted } from './words.ts';

const cloudAddress = location.origin.replace(/^http/, 'ws');
let watchedRoom = readAddress('room');
let unshownRefusals: Report['refusals'];
let isPaused = false;

const send = (command: Command) => feed.send(command);
const room = roomView(send);
const faults = faultControls(send);
const rooms = roomList(send, ({ id, clients }) => {
  watch(id);
  openTab(clients ? 'players' : 'variables');
});

const feed = new Feed(openSocket, {
  opened() {
    room.noteGap();
    rooms.askAgain();
  },
  reported: show,
  lost(loss) {
    showLost(loss);
    faults.revert();
  },
});

function openSocket(): WebSocket | undefined {
  // A link pasted from a message may have a full stop or a bracket stuck to its end.
  const token = readAddress('token')?.match(/^[\w-]+/)?.[0];
  return token ? new WebSocket(`${cloudAddress}/console/feed`, ['console', token]) : undefined;
}

function setPaused(paused: boolean): void {
  isPaused = paused;
  setText(byId('pause'), paused ? 'Resume' : 'Pause');
}

function watch(id: string): void {
  watchedRoom = id;
  writeAddress('room', id);
  setPaused(false);
  send({ type: 'watch', room: id });
}

function watchFullestRoom({ rooms: { listed } }: Report): void {
  const [fullest] = listed.toSorted((a, b) => b.clients - a.clients);
  if (fullest?.clients) watch(fullest.id);
}

function show(report: Report): void {
  unshownRefusals = report.refusals ?? unshownRefusals;
  room.record(report);
  // An older report would undo on screen what was just asked for.
  if (!feed.isCurrent(report)) return;
  if (watchedRoom !== undefined && watchedRoom !== report.room?.id) {
    watch(watchedRoom);
    return;
  }
  showLive(report, isPaused);
  faults.show(report);
  rooms.show(report.rooms, watchedRoom);
  if (watchedRoom === undefined) watchFullestRoom(report);
  if (isPaused) return;
  const { profile, totals } = report;
  const counts = [counted(totals.clients, 'player'), counted(totals.writes, 'write')];
  setText(byId('totals'), [`profile ${profile}`, ...counts].join(' · '));
  if (unshownRefusals) showRefusals(unshownRefusals);
  unshownRefusals = undefined;
  room.show(report);
}

setText(byId('address'), cloudAddress);
byId('pause').onclick = () => {
  if (byId('pause').ariaDisabled !== 'true') setPaused(!isPaused);
};
addEventListener('hashchange', () => {
  withdrawQuestion();
  const id = readAddress('room') ?? watchedRoom;
  if (id !== undefined) watch(id);
});
feed.connect();
