import type { Part } from '../part.ts';
import { MOTION_ORDER, shareNumbers, sharePosition, shareTeleport, USER_LISTS } from './public.ts';

export const motionPart: Part = {
  name: 'motion',
  blocks: [sharePosition, shareNumbers, shareTeleport],
  columns: [],
  orders: [
    { name: MOTION_ORDER.position, inputs: 4, obey: () => {} },
    { name: MOTION_ORDER.numbers, inputs: 3, obey: () => {} },
    { name: MOTION_ORDER.teleport, inputs: 0, obey: () => {} },
  ],
  on: {
    clearUsers: () => {
      for (const one of USER_LISTS) one.clear();
    },
    showUser: () => {
      for (const one of USER_LISTS) one.add('');
    },
  },
};
