import type { Refused, Report } from '../report.ts';
import { byId, fillRow, setText } from './dom.ts';
import { listView } from './list-view.ts';
import { clockTime, digits, playerLabel } from './words.ts';

function refusalList(id: string): (refusals: Refused[]) => void {
  return listView<Refused>(
    byId(id),
    'refusal-row',
    ({ id }) => id,
    (row, { atMs, user, clientId, room, reason, closeCode, count }) =>
      fillRow(row, {
        who: playerLabel(clientId, user),
        where: room === undefined ? '' : `in room ${room}`,
        when: `${count > 1 ? `×${digits(count)} · ` : ''}${clockTime(atMs)}`,
        reason: closeCode ? `Disconnected. ${reason}` : reason,
      }),
  );
}

const showReal = refusalList('refusals');
const showDeliberate = refusalList('cuts');

export function showRefusals({ real, deliberate }: NonNullable<Report['refusals']>): void {
  showReal(real.kept);
  showDeliberate(deliberate.kept);
  setText(byId('refusals-badge'), real.kept.length > 0 ? `${real.kept.length}` : '');
  setText(byId('forgotten'), real.forgotten > 0 ? `· ${digits(real.forgotten)} more are no longer kept` : '');
  setText(byId('cuts-kept'), deliberate.forgotten > 0 ? `the latest ${deliberate.kept.length}` : '');
}
