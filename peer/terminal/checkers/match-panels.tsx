import type { ReactNode } from 'react';
import { type CheckersMatch, notation, otherSide, type Side } from '../../games/index.ts';
import { minutesAndSeconds } from '../plain-text.ts';
import { newest } from '../ui/history.ts';
import type { LinkActivity } from '../ui/link-activity.ts';
import { rowsForVariables, VariablesPanel } from '../ui/link-panels.tsx';
import { Column, GAP, Lines, Panel, Row } from '../ui/panel.tsx';
import type { Size } from '../ui/screen.ts';
import {
  alarm,
  bad,
  busy,
  chosen,
  faint,
  own,
  padded,
  type Spans,
  spread,
  strong,
  widthOf,
} from '../ui/spans.ts';
import { boardLines, boardSize, type Mark } from './board-lines.ts';
import { nameOf } from './match-words.ts';

const SIDE_PANEL_WIDTH = 22;
const HURRY_MS = 10_000;

interface Props extends Size {
  match: CheckersMatch;
  marks: ReadonlyMap<number, Mark>;
  activity: LinkActivity;
}

/** The board between its two players, with the moves and the variables beside it. */
export function MatchPanels({ match, marks, activity, width, height }: Props): ReactNode {
  const snapshot = match.getSnapshot();
  const near = snapshot.mySide ?? 'white';
  const space = { width: width - SIDE_PANEL_WIDTH - GAP - 1, height: height - 2 };
  const board = boardSize(space);
  const lines = [
    playerLine(match, otherSide(near), board.width),
    ...boardLines(snapshot.position, marks, near === 'black', space),
    playerLine(match, near, board.width),
  ];
  const sideWidth = width - board.width - GAP - 1;
  const variablesRows = sideWidth < 32 ? 2 : rowsForVariables(activity.peer.link, height, 5);
  const movesRows = height - variablesRows;
  const { spectators, round } = snapshot;
  const audience = spectators.length === 1 ? spectators[0]?.name : spectators.length;
  return (
    <Row>
      <Lines lines={lines.map((line) => [' ', ...line])} width={board.width + 1} height={height} />
      <Column>
        <Panel
          title={round > 1 ? `Game ${round}` : 'Moves'}
          note={audience ? [faint(`${audience} watching`)] : []}
          lines={newest(moveLines(match), movesRows - 1)}
          width={sideWidth}
          height={movesRows}
        />
        <VariablesPanel activity={activity} width={sideWidth} height={variablesRows} />
      </Column>
    </Row>
  );
}

function playerLine(match: CheckersMatch, side: Side, width: number): Spans {
  const snapshot = match.getSnapshot();
  const { phase, position, mySide, players } = snapshot;
  const name = (side === mySide ? own : strong)(nameOf(snapshot, side));
  const presence = players?.[side].presence;
  const detail = presence === 'gone' ? bad(' left') : presence === 'away' ? busy(' away') : faint(` ${side}`);
  if (phase !== 'playing') return padded([name, detail], width);
  const remainingMs = match.remainingMs(side);
  const running = remainingMs <= HURRY_MS ? alarm : chosen;
  return spread(
    [name, detail],
    [(position.turn === side ? running : faint)(` ${minutesAndSeconds(remainingMs)} `)],
    width,
  );
}

function moveLines(match: CheckersMatch): Spans[] {
  const { moves, sending } = match.getSnapshot();
  const texts = moves.map((move, index) => {
    if (index < moves.length - 1) return notation(move);
    return sending ? busy(`${notation(move)} …`) : strong(notation(move));
  });
  return Array.from({ length: Math.ceil(moves.length / 2) }, (_, turn) => {
    const [black = '', white = ''] = texts.slice(2 * turn, 2 * turn + 2);
    const gap = ' '.repeat(Math.max(1, 9 - widthOf([black])));
    return [faint(`${String(turn + 1).padStart(2)}. `), black, gap, white];
  });
}
