import type { Command, Preview, Report, RoomReport, Write } from '../report.ts';
import { confirmThen } from './confirm.ts';
import { byId, fillRow, isPointedAt, part, setAction, setText } from './dom.ts';
import { listView } from './list-view.ts';
import { playerList } from './player-list.ts';
import { RoomHistory } from './room-history.ts';
import { counted, exactTime, playerLabel } from './words.ts';

type Variable = NonNullable<RoomReport['variables']>[number];

function valueText(value: Preview | undefined): string {
  if (!value) return '(deleted)';
  return value.length > value.text.length ? `${value.text}…` : value.text;
}

function whyNoVariables({ variables, trouble }: RoomReport): string {
  if (trouble !== undefined) return `The room could not be read. ${trouble}`;
  return variables ? 'This room holds no variables.' : 'Reading the stored room…';
}

/** The watched room: its players, its variables, and its latest writes. */
export function roomView(send: (command: Command) => void) {
  let history: RoomHistory | undefined;
  let historyOfWrites: RoomHistory | undefined;
  let nowMs = 0;

  function fillValueRow(row: HTMLElement, name: string, value: Preview | undefined, about: string): void {
    fillRow(row, { name, value: valueText(value), about });
    row.title = name;
    row.style.setProperty('--colour', history?.colourOf(name) ?? '');
    const button = part(row, 'value');
    button.onclick = () => button.setAttribute('aria-expanded', `${button.ariaExpanded !== 'true'}`);
  }

  const showPlayers = playerList(send);

  const showVariables = listView<Variable>(
    byId('variables'),
    'value-row',
    ({ name }) => name,
    (row, { name, value }) => {
      const last = history?.lastWrites.get(name);
      const ageSeconds = last && Math.max(0, Math.floor((nowMs - last.atMs) / 1000));
      const writer = last ? `${playerLabel(last.clientId, last.user)} · ${ageSeconds} s ago · ` : '';
      fillValueRow(row, name, value, writer + counted(value.length, 'char'));
    },
  );

  const showWriteRows = listView<Write>(
    byId('writes'),
    'value-row',
    (write) => write,
    (row, { atMs, clientId, user, name, value }) =>
      fillValueRow(row, name, value, `${playerLabel(clientId, user)} · ${exactTime(atMs)}`),
  );

  function showWrites(current: RoomHistory): void {
    const list = byId('writes');
    const isInUse = isPointedAt(list) || list.querySelector(':focus') !== null;
    const isHeld = isInUse && current === historyOfWrites && list.childElementCount > 0;
    const { skippedWrites, latest } = current;
    const skipped = skippedWrites > 0 ? `${counted(skippedWrites, 'write')} came too fast to show` : '';
    setText(byId('writes-note'), isHeld ? 'held still while you are in the list' : skipped);
    historyOfWrites = current;
    if (!isHeld) showWriteRows(latest);
  }

  function askToClear({ id, clients }: RoomReport, variables: Variable[]): void {
    const players = clients.length > 0 ? ' Connected players keep their own copies until they reload.' : '';
    const effect = `This deletes its ${counted(variables.length, 'variable')}, and cannot be undone.${players}`;
    confirmThen({ action: 'Clear room', target: id, effect }, () => send({ type: 'clear', room: id }));
  }

  return {
    /** Writes were missed, so the page no longer knows who wrote each value. */
    noteGap(): void {
      history?.lastWrites.clear();
    },

    /** Called for every report, so that nothing is missed while the page is paused. */
    record({ room, nowMs, startedAtMs }: Report): void {
      if (!room) return;
      const key = `${startedAtMs} ${room.id}`;
      if (key !== history?.key) history = new RoomHistory(key);
      history.add(room, nowMs);
    },

    show(report: Report): void {
      const { room } = report;
      nowMs = report.nowMs;
      document.body.classList.toggle('has-room', room !== undefined);
      if (!room || !history) return;
      const { id, variables } = room;
      setText(byId('room-id'), id);
      byId('room-id').title = id;
      setText(byId('variable-count'), variables ? `${variables.length} of ${report.maxVariables}` : '');
      byId('variables').dataset.empty = whyNoVariables(room);
      setAction(byId('clear'), variables?.length ? () => askToClear(room, variables) : undefined);
      showVariables(variables ?? []);
      showWrites(history);
      showPlayers(history, nowMs);
    },
  };
}
