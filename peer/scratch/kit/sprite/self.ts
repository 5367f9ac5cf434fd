import { WIDTH } from '../../../../protocol/wire/fields.ts';
import {
  above,
  define,
  equals,
  minus,
  mod,
  plus,
  type Reporter,
  random,
  type Value,
  variable,
} from '../language/index.ts';
import { LONG_AGO } from './limits.ts';
import { now } from './time.ts';

const FIRST_EPOCH = 10 ** (WIDTH.epoch - 1);
const EPOCH_COUNT = 10 ** WIDTH.epoch - FIRST_EPOCH;

export const joined = variable('_joined', 'sprite', 'no');
export const isJoined = equals(joined, 'yes');
export const myAlias = variable('my alias');
export const myEpoch = variable('my epoch');
export const myNameDigits = variable('my name digits', 'sprite', '');
export const helloAt = variable('hello at');
export const announcedAt = variable('announced at');
export const hellosSaid = variable('hellos said');

export const randomDigits = (width: number): Reporter => random(10 ** (width - 1), 10 ** width - 1);
export const randomAlias = randomDigits(WIDTH.alias);

export const isEarlierEpoch = (epoch: Value, than: Value): Reporter =>
  above(stepsBetween(than, epoch), EPOCH_COUNT / 2);

export const epochAfter = (epoch: Value, steps: Value): Reporter =>
  plus(FIRST_EPOCH, mod(plus(epoch, steps, -FIRST_EPOCH), EPOCH_COUNT));
export const stepsBetween = (from: Value, to: Value): Reporter => mod(minus(to, from), EPOCH_COUNT);

export const nextEpoch = define(
  'next epoch',
  'Old frames stay in the cloud, and look just like new ones. So we only believe in a peer who repeats our epoch back to us, and we change it whenever we may have missed something.',
  () => myEpoch.set(epochAfter(myEpoch, 1)),
);

export const announce = define(
  'announce ourselves',
  'Starts a round of hellos. There are three, in case some get lost.',
  () => {
    helloAt.set(LONG_AGO);
    hellosSaid.set(0);
    announcedAt.set(now);
  },
);
