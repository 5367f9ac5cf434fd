import { costumeNumber, define, differs, list, plus, wear, when } from '../../language/index.ts';
import { order, orders } from '../public.ts';

export const userX = list('user x', 'shared');
export const userY = list('user y', 'shared');
export const userDirection = list('user direction', 'shared');
export const userCostume = list('user costume', 'shared');
export const USER_NUMBERS = [1, 2, 3].map((number) => list(`user number ${number}`, 'shared'));
export const USER_LISTS = [userX, userY, userDirection, userCostume, ...USER_NUMBERS];

export const MOTION_ORDER = { position: 'position', numbers: 'numbers', teleport: 'teleport' } as const;

export const sharePosition = define(
  'share my position x: (x) y: (y) direction: (direction) costume: (costume)',
  'Use this in every frame. The others see you glide in "user x", "user y", "user direction" and "user costume", which match "users" row for row. A row is empty until that user shares a position.\nOnly a costume\'s number can be sent, so we try a named one on to find its number.',
  (x, y, direction, costume) => {
    order(MOTION_ORDER.position, x, y, direction, costume);
    when(differs(plus(costume, 0), costume), () => {
      const last = orders.item(orders.length);
      orders.add(costumeNumber);
      wear(costume);
      orders.item(plus(orders.length, -1)).set(costumeNumber);
      wear(last);
      orders.delete(orders.length);
    });
  },
);

export const shareNumbers = define(
  'share my numbers (first) (second) (third)',
  'Three whole numbers of your own, such as a score or a colour. They travel with your position, and appear in "user number 1", "user number 2" and "user number 3".',
  (first, second, third) => order(MOTION_ORDER.numbers, first, second, third),
);

export const shareTeleport = define(
  'my next position is a teleport',
  'The others will see you appear there, without gliding. A sudden long move is a teleport anyway.',
  () => order(MOTION_ORDER.teleport),
);
