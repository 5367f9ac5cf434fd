import { BASE_LANES } from '../../../../protocol/limits.ts';
import type { Script, Sprite } from '../language/index.ts';
import { ACKNOWLEDGING } from './acks.ts';
import { checkOnAwayUser, markAway, overhearGreeting, resume, takeAwayGreeting } from './away.ts';
import { computeCrc } from './crc.ts';
import { countLanes, noteWriter, pauseAfterWriting } from './crowd.ts';
import { noteDeparture, tellDeparture } from './departures.ts';
import { pad, read } from './digits.ts';
import { catchUp, loop, noticeStop, restart, tick, windDown } from './engine.ts';
import { ENVELOPE, SHOWING } from './envelope.ts';
import { watchOwnVariables } from './giving-way.ts';
import { addGreetings, greetPeer, planHello } from './greetings.ts';
import { addCandidate, findWriter, followUser, pickAlias, readHello } from './hello.ts';
import { explainSilence, giveHint, sayForAWhile, showHint, updateHint } from './hints.ts';
import { addToStream, deliver, takeSegment, unpackParcels } from './inbox.ts';
import { chooseLane, lookAtLane, lookAtLanes, writeInLane } from './lanes.ts';
import { addUser, takeGreeting } from './meeting.ts';
import { chooseName, makeUpName } from './names.ts';
import { enterRoom, forgetRoom, sayGoodbye, takeOrder, takeOrders } from './orders.ts';
import { OUTBOX } from './outbox.ts';
import { removePeer, restartPairing, startPairing } from './pairing.ts';
import { type Assembly, assembled, column, type Part } from './part.ts';
import { PARTS } from './parts.ts';
import {
  addRow,
  deleteRow,
  expectAnswer,
  findId,
  findUser,
  setRoundTrip,
  showUsers,
  timeAnswer,
} from './peers.ts';
import { checkHeartbeat, findTurn, noteFrame, PROBING } from './presence.ts';
import { joinAs, keepAnEyeOn, leave, send, setCloudVariable } from './public.ts';
import { checkFrame, readFrame, splitFrame, takeData, takeGreetings } from './reading.ts';
import { addHello, addRecord, sealFrame } from './records.ts';
import { followReload } from './reloads.ts';
import { SENDING } from './segments.ts';
import { announce, nextEpoch } from './self.ts';
import { COSTUME_NAMES, checkName, decode, encode, tidyName } from './text.ts';
import { keepTime } from './time.ts';
import { makeFrame, queueFrame, queueOwnVariable, setOwnVariable, takeTurnToWrite } from './writing.ts';

const START_HERE =
  'START HERE\nThese blocks are all that you need. To use one in another sprite, drag its "define" script onto that sprite.\nScratch does not allow chat: only send game moves and a few ready-made phrases.';

const ENGINE = [
  column(
    'THE ENGINE\nFrom here on, nothing needs changing. Read on if you want to know how it works!',
    ...[loop, tick, deliver, keepTime, catchUp],
  ),
  column('HINTS', updateHint, explainSilence, giveHint, showHint, sayForAWhile, ...SHOWING),
  column(
    'COMING AND GOING',
    ...[
      takeOrders,
      takeOrder,
      enterRoom,
      chooseName,
      makeUpName,
      sayGoodbye,
      forgetRoom,
      restart,
      noticeStop,
      windDown,
    ],
  ),
  column(
    'THE LANES\nEveryone shares the same few cloud variables. Each value written in one is called a frame.',
    ...[
      lookAtLanes,
      lookAtLane,
      takeTurnToWrite,
      queueOwnVariable,
      setOwnVariable,
      queueFrame,
      chooseLane,
      writeInLane,
      countLanes,
      noteWriter,
      pauseAfterWriting,
    ],
  ),
  column(
    'READING A FRAME',
    ...[readFrame, splitFrame, checkFrame, readHello, findWriter, followUser, takeGreetings, takeData],
  ),
  column('MAKING A FRAME', makeFrame, addRecord, addHello, addGreetings, greetPeer, planHello, sealFrame),
  column(
    'MEETING OTHERS',
    ...[
      announce,
      nextEpoch,
      pickAlias,
      addCandidate,
      takeGreeting,
      addUser,
      startPairing,
      restartPairing,
      removePeer,
    ],
  ),
  column(
    'WHO IS STILL HERE?',
    checkHeartbeat,
    findTurn,
    noteFrame,
    ...PROBING,
    expectAnswer,
    timeAnswer,
    setRoundTrip,
  ),
  column(
    'AWAY, BACK OR GONE',
    markAway,
    checkOnAwayUser,
    overhearGreeting,
    takeAwayGreeting,
    resume,
    followReload,
    noteDeparture,
    tellDeparture,
  ),
  column('THE TABLE OF PEERS', addRow, deleteRow, findId, findUser, showUsers),
  column('THE OUTBOX', ...OUTBOX),
  column('SENDING', ...SENDING),
  column('RECEIVING', takeSegment, addToStream, unpackParcels, ...ACKNOWLEDGING),
  column('LETTERS AND DIGITS', read, pad, encode, decode, tidyName, checkName, computeCrc),
];

export function withNeeds(parts: Part[]): Part[] {
  const needed = (part: Part): Part[] => [part, ...(part.needs ?? []).flatMap(needed)];
  const all = new Set(parts.flatMap(needed));
  return PARTS.filter((part) => all.has(part));
}

/** The custom blocks that work in any sprite. */
export function gameBlocks(parts = PARTS): Script[] {
  return [joinAs, send, ...parts.flatMap(({ blocks }) => blocks), keepAnEyeOn, leave, setCloudVariable];
}

/** It stands in a corner, so that its bubble covers little of the game. */
export function cloudpostSprite(choices: Partial<Assembly> = {}): Sprite {
  const { parts = PARTS, lanes = BASE_LANES, ownVariables = ['☁ high score', '☁ spare'] } = choices;
  if (!Number.isInteger(lanes) || lanes < 1 || lanes > BASE_LANES)
    throw new RangeError(`The sprite uses 1 to ${BASE_LANES} lanes, not ${lanes}.`);
  const chosen = { parts: withNeeds(parts), lanes, ownVariables };
  const columns = [
    column(START_HERE, ...gameBlocks(chosen.parts)),
    ...ENGINE,
    ...(ownVariables.length > 0 ? [column('YOUR OWN CLOUD VARIABLES', watchOwnVariables)] : []),
    ...chosen.parts.flatMap((part) => part.columns),
  ];
  return {
    name: 'cloudpost',
    costumes: COSTUME_NAMES.map((name) => ({ name, ...ENVELOPE })),
    columns: columns.map(({ heading, scripts }) =>
      column(heading, ...scripts.map((one) => assembled(chosen, one))),
    ),
    x: 208,
    y: -156,
  };
}
