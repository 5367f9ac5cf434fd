import { READS_PIECES } from '../../../../../protocol/wire/capabilities.ts';
import { KIND } from '../../../../../protocol/wire/fields.ts';
import { above } from '../../language/index.ts';
import type { Part } from '../part.ts';
import {
  AUDIENCE,
  addForEveryone,
  addressIfForEveryone,
  afterPiece,
  joinAudience,
  reportDropout,
  startMeeting,
} from './audience.ts';
import {
  addReceipts,
  holdsOurNextPiece,
  LISTENING,
  ourPlace,
  takePiece,
  takePlaces,
  theirRun,
} from './listening.ts';
import { closeRun, cutPieces, endOfPieces, forgetAllPieces, forgetPieces, nextPiece } from './pieces.ts';
import { sendToEveryone, TELL_ORDER } from './public.ts';
import { addPieces, confirmPieces, placedRun, TELLING, takeReceipts } from './telling.ts';

export const everyone: Part = {
  name: 'everyone',
  blocks: [sendToEveryone],
  columns: [
    { heading: 'TO EVERYONE: WHO IS IT FOR?', scripts: [...AUDIENCE, cutPieces, forgetPieces] },
    { heading: 'TO EVERYONE: WRITING', scripts: TELLING },
    { heading: 'TO EVERYONE: READING', scripts: LISTENING },
  ],
  announces: { readsPieces: READS_PIECES.plain },
  peerFields: [nextPiece, placedRun, theirRun, ourPlace],
  jobLists: [afterPiece.all],
  holdsJobBack: above(afterPiece, nextPiece),
  orders: [{ name: TELL_ORDER, inputs: 2, obey: (number, text) => addForEveryone(number, text) }],
  wantsFrame: holdsOurNextPiece,
  records: {
    [KIND.places]: takePlaces,
    [KIND.pieceStart]: (end) => takePiece(KIND.dataStart, end),
    [KIND.pieceMore]: (end) => takePiece(KIND.dataMore, end),
    [KIND.receipts]: takeReceipts,
  },
  on: {
    enter: () => {
      forgetAllPieces();
      startMeeting();
    },
    startPairing: () => {
      theirRun.set(theirRun.initial);
      joinAudience();
    },
    away: reportDropout,
    removeUser: reportDropout,
    addressFirst: addressIfForEveryone,
    addressed: () => {
      afterPiece.set(endOfPieces);
      closeRun();
    },
    takeAck: confirmPieces,
    fillAcks: addReceipts,
    fillSegments: addPieces,
  },
};
