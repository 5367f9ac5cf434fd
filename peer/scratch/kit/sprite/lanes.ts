import { LANE_IDLE_MS } from '../../../../protocol/link/lane.ts';
import { LANE_VARIABLES } from '../../../../protocol/link/variables.ts';
import { CRC_DIGITS } from '../../../../protocol/wire/digits.ts';
import { WIDTH } from '../../../../protocol/wire/fields.ts';
import { FRAME_HEADER_DIGITS, VERSION } from '../../../../protocol/wire/frame.ts';
import {
  above,
  and,
  asText,
  below,
  define,
  differs,
  equals,
  floor,
  length,
  letter,
  list,
  log,
  minus,
  mod,
  or,
  plus,
  type Reporter,
  random,
  repeat,
  stopIf,
  type Value,
  type Variable,
  variable,
  when,
} from '../language/index.ts';
import { digitsChecked } from './crc.ts';
import { frameLanes, hasFewLanes, noteWriter } from './crowd.ts';
import { digitsAt } from './digits.ts';
import { from } from './hello.ts';
import { cloudHeardAt } from './hints.ts';
import { FRAME_DIGITS, LONG_AGO, seconds } from './limits.ts';
import { assembly } from './part.ts';
import { readFrame } from './reading.ts';
import { frame } from './records.ts';
import { myAlias } from './self.ts';
import { now, since } from './time.ts';

const SHORTEST_FRAME_DIGITS = VERSION.open.length + FRAME_HEADER_DIGITS + CRC_DIGITS;

const everyLane = LANE_VARIABLES.map((name) => variable(name, 'cloud'));
const ourLanes = (): Variable[] => everyLane.slice(0, assembly().lanes);
const seen = list('lane seen', 'sprite', Array(everyLane.length).fill('#0'));
const usedAt = list('lane used at', 'sprite', Array(everyLane.length).fill(LONG_AGO));
/** Starts at 1, which is the only lane for a peer who has read nothing yet. */
const myLane = variable('my lane', 'sprite', 1);
const lane = variable('_lane');
const values = list('lane values');
/** What they held when we last got through them all. */
const allSeen = variable('all lanes seen', 'sprite', '');
const lookedAt = variable('lane looked at');

const following = (number: Value, count: Value): Reporter => plus(mod(number, count), 1);
const isFree = (number: Value): Reporter => above(since(usedAt.item(number)), seconds(LANE_IDLE_MS));

export const lookAtLane = define(
  'look at lane (number) holding (value)',
  'Anything new in a lane may be a frame. (The "log" test makes sure that it is all digits.) If someone else writes in our lane, the lower alias keeps it.',
  (number, value) => {
    stopIf(equals(asText(value), seen.item(number)));
    seen.item(number).set(asText(value));
    stopIf(or(below(length(value), SHORTEST_FRAME_DIGITS), differs(letter(1, value), VERSION.open)));
    from.set(digitsAt(value, VERSION.open.length + 1, WIDTH.alias));
    when(and(equals(number, myLane), or(isFree(number), below(from, myAlias))), () => myLane.set(0));
    usedAt.item(number).set(now);
    cloudHeardAt.set(now);
    when(hasFewLanes, () => noteWriter(from));
    stopIf(or(above(length(value), FRAME_DIGITS), equals(letter(1, from), 0)));
    stopIf(differs(floor(log(value)), minus(length(value), 1)));
    frame.set(value);
    readFrame();
  },
);

export const lookAtLanes = define(
  'look at the lanes',
  'Scratch never says when a cloud variable changes, so we keep looking. After a lot of checking we leave the other lanes for the next tick, so that the game stays smooth.',
  () => {
    values.clear();
    for (const one of ourLanes()) values.add(one);
    stopIf(equals(asText(values.contents), allSeen));
    digitsChecked.set(0);
    repeat(assembly().lanes, () => {
      lookedAt.set(following(lookedAt, assembly().lanes));
      lookAtLane(lookedAt, values.item(lookedAt));
      stopIf(above(digitsChecked, FRAME_DIGITS));
    });
    allSeen.set(asText(values.contents));
  },
);

export const chooseLane = define(
  'choose a lane',
  "We keep to one lane, so that our frames do not hide anyone else's. If we have none, we claim a free one. If none is free, any will do.",
  () => {
    when(above(myLane, frameLanes), () => myLane.set(0));
    lane.set(myLane);
    stopIf(above(lane, 0));
    lane.set(random(1, frameLanes));
    repeat(frameLanes, () => {
      stopIf(isFree(lane), () => myLane.set(lane));
      lane.set(following(lane, frameLanes));
    });
  },
);

export const writeInLane = define(
  'write (value) in a lane',
  'This is where a frame leaves for the cloud.',
  (value) => {
    chooseLane();
    seen.item(lane).set(asText(value));
    usedAt.item(lane).set(now);
    ourLanes().forEach((one, index) => {
      when(equals(lane, index + 1), () => one.set(value));
    });
  },
);
