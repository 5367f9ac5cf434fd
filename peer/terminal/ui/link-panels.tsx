import type { ReactNode } from 'react';
import type { Step } from '../../../protocol/events.ts';
import { BASE_LANES, type LinkName } from '../../../protocol/limits.ts';
import { LINK_VARIABLES, laneNumberOf } from '../../../protocol/link/variables.ts';
import type { Lock, Peer } from '../../client/types.ts';
import { counted } from '../plain-text.ts';
import { newest } from './history.ts';
import type { LinkActivity } from './link-activity.ts';
import { Column, Panel } from './panel.tsx';
import type { Size } from './screen.ts';
import {
  bad,
  busy,
  faint,
  good,
  joined,
  other,
  own,
  padded,
  type Span,
  type Spans,
  widthOf,
} from './spans.ts';

/** How long a value stays lit after it is written. */
const FRESH_MS = 900;

const STEP_STYLES: Partial<Record<Step, (text: string) => Span>> = {
  claim: busy,
  readback: busy,
  write: own,
  handshake: good,
  roster: other,
  retry: bad,
  'stale-lock': bad,
  junk: bad,
};

type Props = Size & { activity: LinkActivity };

/** The rows to give the variables out of `height`, leaving `keptRows` for the rest of a screen. */
export function rowsForVariables(link: LinkName, height: number, keptRows: number): number {
  const fullRows = 1 + LINK_VARIABLES[link].length;
  return height - fullRows >= keptRows ? fullRows : 2;
}

/** Every variable but a crowd's extra lanes, or in a small space a single line of the locks. */
export function VariablesPanel({ activity, width, height }: Props): ReactNode {
  const { peer, variables } = activity;
  const { locks } = peer;
  const names = shownVariables(peer, locks);
  if (height <= names.length)
    return <Panel title="Locks" lines={[lockLine(peer, width - 1)]} width={width} height={height} />;

  const nameWidth = Math.max(...names.map((name) => name.length)) + 1;
  const lines = names.map((name) => {
    const { digits = '', own: isOwn = false, atMs = -Infinity } = variables.get(name) ?? {};
    const style = peer.clock.now() - atMs > FRESH_MS ? faint : isOwn ? own : other;
    const lock = locks.find(({ variable }) => variable === name);
    const holderWidth = width >= 70 ? 16 : lock ? 11 : 0;
    const holder = holderWidth ? [...padded(lock ? [holderOf(lock, peer)] : [], holderWidth), ' '] : [];
    return [name.padEnd(nameWidth), ...holder, style(digits)];
  });
  const legend = [own('our writes'), faint(' · '), other("others' writes")];
  const note = locks.length > BASE_LANES ? [laneTally(locks)] : legend;
  return <Panel title="Cloud variables" note={note} lines={lines} width={width} height={height} />;
}

/** If our own lane is past the eighth, it takes the last row. */
function shownVariables(peer: Peer, locks: readonly Lock[]): readonly string[] {
  const names = LINK_VARIABLES[peer.link];
  const ours = ownExtraLane(peer, locks);
  return ours ? names.with(-1, ours) : names;
}

function ownExtraLane(peer: Peer, locks: readonly Lock[]): string | undefined {
  return locks.slice(BASE_LANES).find(({ holder }) => holder?.id === peer.id)?.variable;
}

function laneTally(locks: readonly Lock[]): Span {
  return faint(`${locks.filter(({ holder }) => holder).length} of ${locks.length} lanes in use`);
}

/** The variables, and the steps in whatever room is left. */
export function LinkPanels({ activity, width, height }: Props): ReactNode {
  const variablesRows = rowsForVariables(activity.peer.link, height, 0);
  const stepsRows = height - variablesRows;
  if (stepsRows < 2) return <VariablesPanel activity={activity} width={width} height={height} />;
  return (
    <Column>
      <VariablesPanel activity={activity} width={width} height={variablesRows} />
      <StepsPanel activity={activity} width={width} height={stepsRows} />
    </Column>
  );
}

function StepsPanel({ activity, width, height }: Props): ReactNode {
  const { writes, retries, junk } = activity.peer.stats;
  const counts = [
    counted(writes, 'write'),
    counted(retries, 'retry', 'retries'),
    ...(junk ? [`${junk} junk`] : []),
  ];
  const lines = newest(activity.steps, height - 1).map(({ atMs, step, text }) => [
    faint(`${activity.secondsAt(atMs).toFixed(1).padStart(5)} `),
    (STEP_STYLES[step] ?? faint)(step.padEnd(11)),
    text,
  ]);
  return (
    <Panel title="Steps" note={[faint(counts.join(' · '))]} lines={lines} width={width} height={height} />
  );
}

function holderOf({ holder }: Lock, peer: Peer): Span {
  if (!holder) return faint('○ free');
  return holder.id === peer.id ? own('● you') : other(`● ${holder.name}`);
}

/** With names if they fit, and else a lamp for each lock. A crowd's lanes are only counted. */
function lockLine(peer: Peer, width: number): Spans {
  const { locks } = peer;
  if (locks.length > BASE_LANES) {
    const ours = ownExtraLane(peer, locks);
    return [laneTally(locks), ...(ours ? [faint(' · '), own(`● you in ${laneNumberOf(ours)}`)] : [])];
  }
  const line = (describe: (lock: Lock) => Span) =>
    joined(
      locks.map((lock, lane) => [faint(locks.length > 1 ? `${lane + 1}` : ''), describe(lock)]),
      ' ',
    );
  const lamp = ({ holder }: Lock) => (holder ? (holder.id === peer.id ? own : other)('●') : faint('○'));
  const named = line((lock) => (lock.holder || locks.length === 1 ? holderOf(lock, peer) : lamp(lock)));
  return widthOf(named) <= width ? named : line(lamp);
}
