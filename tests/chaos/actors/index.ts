import type { ActorClass } from './actor.ts';
import { Broadcasts } from './broadcasts.ts';
import { Clocks } from './clocks.ts';
import { Messages } from './messages.ts';
import { Motion } from './motion.ts';
import { Presence } from './presence.ts';
import { Sprites } from './sprites.ts';
import { States } from './states.ts';
import { Tables } from './tables.ts';
import { Variables } from './variables.ts';

export const ACTORS: ActorClass[] = [
  Messages,
  Presence,
  Broadcasts,
  States,
  Clocks,
  Tables,
  Variables,
  Motion,
  Sprites,
];
