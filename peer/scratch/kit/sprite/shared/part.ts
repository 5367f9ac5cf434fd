import { asText, not, when } from '../../language/index.ts';
import type { Part } from '../part.ts';
import { forgetChanges, noteChange, startTelling, tellChanges } from './changes.ts';
import {
  awaitedKeys,
  claim,
  claimAndWait,
  deleteShared,
  readShared,
  SHARED_ORDER,
  SHOWN_LISTS,
  setShared,
  sharedKeys,
  sharedReady,
  showValue,
  waitForShared,
  wonKeys,
} from './public.ts';

export const sharedPart: Part = {
  name: 'shared',
  blocks: [setShared, readShared, deleteShared, claim, claimAndWait, waitForShared],
  columns: [{ heading: 'SHARED VARIABLES', scripts: [noteChange, tellChanges] }],
  orders: [
    { name: SHARED_ORDER.set, inputs: 2, obey: (name) => noteChange(name) },
    { name: SHARED_ORDER.delete, inputs: 1, obey: (name) => noteChange(name) },
    {
      name: SHARED_ORDER.claim,
      inputs: 2,
      obey(name, value) {
        when(not(sharedKeys.contains(asText(name))), () => {
          showValue(name, value);
          noteChange(name);
          wonKeys.add(asText(name));
        });
        awaitedKeys.delete(awaitedKeys.indexOf(asText(name)));
      },
    },
  ],
  on: {
    tick: startTelling,
    enter: () => sharedReady.set('yes'),
    leave() {
      for (const one of [...SHOWN_LISTS, wonKeys]) one.clear();
      sharedReady.set('no');
      forgetChanges();
    },
  },
};
