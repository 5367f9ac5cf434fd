import { define } from '../../language/index.ts';
import { DELIVERED, NEW_MESSAGE, numberTheSend, order, sendNumber } from '../public.ts';

export const TELL_ORDER = 'everyone';

export const sendToEveryone = define(
  'send (text) to everyone',
  `Everyone else who is here gets it as a "${NEW_MESSAGE}". This is much quicker than sending it to each of them.\nItem (send number) of "send status" says "${DELIVERED}" once they all have it.`,
  (text) => {
    numberTheSend();
    order(TELL_ORDER, sendNumber, text);
  },
);
