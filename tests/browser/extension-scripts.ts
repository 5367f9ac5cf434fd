import { block, note, when } from './project.ts';

const message = block('message');
const name = { PART: 'name' };
const lastSend = (DETAIL) => block('lastSend', { DETAIL });
const waitUntil = (CONDITION) => block('control_wait_until', { CONDITION });

/** A project that uses the extension's blocks, and notes in lists what they tell it. */
export function scriptsFor(url: string, room: string) {
  const setServer = (VALUE) => block('setOption', { OPTION: 'server', VALUE });
  const join = (NAME) => block('join', { ROOM: room, NAME });
  const noteConnection = note('connection', block('status'), ' ', block('problem'));
  return [
    [block('event_whenflagclicked'), setServer(url), join(''), note('joined', block('me', name))],
    [block('whenJoin'), note('users', '+', block('joiner', name))],
    [block('whenLeave'), note('users', '-', block('leaver', name))],
    [block('whenMessage'), note('quick', block('sender', name), ':', message)],
    [block('whenMessage'), block('control_wait', { DURATION: '0' }), note('slow', message)],
    [
      block('whenMessage'),
      block('control_if', {
        CONDITION: block('operator_equals', { OPERAND1: message, OPERAND2: 'hurry' }),
        SUBSTACK: block('control_while', {
          CONDITION: block('hasMessage'),
          SUBSTACK: [block('takeMessage'), note('taken', message)],
        }),
      }),
    ],
    [block('whenSendFails'), note('failed', block('failedSend', { FAILURE: 'recipient' }))],
    [
      when('send'),
      block('sendAndWait', { MESSAGE: 'Wazzup! é 007', USER: ' @Bob' }),
      note('sends', lastSend('status')),
      block('sendAndWait', { MESSAGE: 'Wazzup!', USER: '?' }),
      note('sends', lastSend('status'), ': ', lastSend('problem')),
    ],
    [
      when('look'),
      block('setState', { STATE: '3,4' }),
      waitUntil(block('isClockReady')),
      waitUntil(block('operator_length', { STRING: block('stateOf', { USER: 'Node' }) })),
      note('seen', block('stateOf', { USER: 'node' })),
      note('seen', block('userCount'), block('user', { ...name, NUMBER: '1' })),
      note('seen', block('isHere', { USER: 'node' }), ' ', block('isHere', { USER: 'zed' })),
      note('seen', block('clock')),
    ],
    [
      when('move'),
      block('shareMyPosition'),
      block('setMyNumber', { SLOT: 'number 1', AMOUNT: '8' }),
      block('sharePosition', { X: '-5000.5', Y: '7', DIRECTION: '270', COSTUME: '2' }),
      waitUntil(block('hasPosition', { USER: 'node' })),
      note('poses', block('poseOf', { POSE: 'y', USER: 'node' }), block('positionProblem')),
    ],
    [
      block('whenSharedChanges'),
      note(
        'changes',
        ...['player name', 'variable', 'value'].map((CHANGE) => block('sharedChange', { CHANGE })),
      ),
    ],
    [
      when('share'),
      waitUntil(block('isSharedSet', { VARIABLE: 'door' })),
      note('shared', block('shared', { VARIABLE: 'door' })),
      note('shared', block('claim', { VARIABLE: 'door', CONTENT: 'mine' })),
      note('shared', block('claim', { VARIABLE: 'coin', CONTENT: 'mine' })),
    ],
    [when('quit'), block('sendToAll', { MESSAGE: 'Bye!' }), block('control_stop', { STOP_OPTION: 'all' })],
    [when('why'), noteConnection],
    [when('mistakes'), join('x'), noteConnection, setServer('nonsense://'), join(''), noteConnection],
  ];
}
