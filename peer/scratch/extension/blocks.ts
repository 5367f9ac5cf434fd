import type { User } from '../../browser.ts';
import { DEFAULT_ROOMS } from '../../client/settings.ts';
import { sharedClock } from '../../games/clock/shared-clock.ts';
import { WAZZUP } from '../../games/phrases.ts';
import { MOTION_DEFAULTS, MOTION_MENUS } from './motion.ts';
import type { Player } from './player.ts';
import type { Thread, Value } from './turbowarp.ts';
import { CHANGE_PARTS } from './variables.ts';

export const MENUS = {
  OPTION: ['server', 'secret', 'link', 'profile', 'account'],
  PART: ['name', 'id'],
  DETAIL: ['status', 'problem', 'message', 'recipient'],
  QUESTION: ['message', 'topic', 'name', 'id'],
  FAILURE: ['problem', 'message', 'recipient'],
  ...MOTION_MENUS,
  CHANGE: CHANGE_PARTS,
} as const;

export const DEFAULTS = {
  ROOM: DEFAULT_ROOMS.lanes,
  NAME: '',
  VALUE: '',
  MESSAGE: WAZZUP,
  USER: 'bob',
  TOPIC: 'score',
  DETAILS: '',
  REPLY: '100',
  STATE: '0,0',
  ...MOTION_DEFAULTS,
  NUMBER: '1',
  VARIABLE: 'door',
  CONTENT: 'open',
};

type Inputs = Record<keyof typeof DEFAULTS, string> & {
  [Menu in keyof typeof MENUS]: (typeof MENUS)[Menu][number];
};

/** A word in brackets is an input or a menu. A command that returns a promise makes its script wait. */
export interface Block {
  type: 'command' | 'reporter' | 'Boolean' | 'event';
  text: string;
  run?(inputs: Inputs, thread: Thread): Value | Promise<Value> | Promise<void> | void;
}

const command = (text: string, run: Block['run']): Block => ({ type: 'command', text, run });
const reporter = (text: string, run: Block['run']): Block => ({ type: 'reporter', text, run });
const question = (text: string, run: Block['run']): Block => ({ type: 'Boolean', text, run });
const hat = (text: string): Block => ({ type: 'event', text });

const partOf = (user: User | undefined, { PART }: Inputs): string => user?.[PART] ?? '';

/** The palette, in groups. The keys are opcodes, which saved projects hold: never rename one. */
export function blockGroups(player: Player): Record<string, Block>[] {
  const { hats } = player;
  const send = (message: string, to: string, thread: Thread) =>
    player.sends.send(player.session, message, to, thread);
  // Started by the first block that asks, since it costs writes.
  const clock = () => player.session && sharedClock(player.session.peer);
  return [
    {
      setOption: command('use [OPTION] [VALUE]', ({ OPTION, VALUE }) => {
        // An empty secret is refused at the join, so that a mistake cannot open a private room.
        const value = OPTION === 'secret' ? VALUE : VALUE.trim() || undefined;
        Object.assign(player.options, { [OPTION === 'server' ? 'url' : OPTION]: value });
      }),
      join: command('join room [ROOM] as [NAME]', ({ ROOM, NAME }) => player.join(ROOM, NAME)),
      leave: command('leave the room', () => player.leave()),
      isOnline: question('online?', () => player.status === 'online'),
      status: reporter('connection', () => player.status),
      problem: reporter('connection problem', () => player.problem),
      me: reporter('my [PART]', (inputs) => partOf(player.session?.peer, inputs)),
    },
    {
      send: command('send [MESSAGE] to [USER]', ({ MESSAGE, USER }, thread) => {
        void send(MESSAGE, USER, thread);
      }),
      sendAndWait: command('send [MESSAGE] to [USER] and wait', ({ MESSAGE, USER }, thread) =>
        send(MESSAGE, USER, thread),
      ),
      sendToAll: command('send [MESSAGE] to everyone', ({ MESSAGE }, thread) => {
        void player.sends.sendToAll(player.session, MESSAGE, thread);
      }),
      lastSend: reporter(
        '[DETAIL] of last send',
        ({ DETAIL }, thread) => player.sends.lastOf(thread)?.[DETAIL] ?? '',
      ),
      sendsWaiting: reporter('sends waiting', () => player.sends.waitingCount),
      whenSendFails: hat('when a send fails'),
      failedSend: reporter(
        '[FAILURE] of failed send',
        ({ FAILURE }) => hats.failure.current?.[FAILURE] ?? '',
      ),
    },
    {
      whenMessage: hat('when a message arrives'),
      message: reporter('message', () => hats.message.current?.text ?? ''),
      sender: reporter('[PART] of sender', (inputs) => partOf(hats.message.current?.from, inputs)),
      hasMessage: question('more messages?', () => hats.message.waitingCount > 0),
      takeMessage: command('take the next message', () => hats.message.take()),
    },
    {
      ask: command('ask [USER] about [TOPIC] with [DETAILS] and wait', ({ USER, TOPIC, DETAILS }, thread) =>
        player.sends.ask(player.session, DETAILS, USER, TOPIC, thread),
      ),
      reply: reporter('their reply', (_, thread) => player.sends.answerOf(thread)),
      takeQuestions: command('take questions about [TOPIC]', ({ TOPIC }) => player.takeQuestions(TOPIC)),
      whenAsked: hat('when a user asks'),
      question: reporter('[QUESTION] of question', ({ QUESTION }) => {
        const { from, topic, text } = hats.question.current ?? {};
        return { message: text, topic, ...from }[QUESTION] ?? '';
      }),
      replyWith: command('reply [REPLY]', ({ REPLY }) => hats.question.current?.reply(REPLY)),
    },
    {
      whenJoin: hat('when a user joins'),
      joiner: reporter('[PART] of who joined', (inputs) => partOf(hats.join.current, inputs)),
      whenLeave: hat('when a user leaves'),
      leaver: reporter('[PART] of who left', (inputs) => partOf(hats.leave.current, inputs)),
      whenGone: hat('when a user is gone for good'),
      goner: reporter('[PART] of who is gone', (inputs) => partOf(hats.gone.current, inputs)),
      userCount: reporter('number of other users', () => player.users.length),
      user: reporter('[PART] of user # [NUMBER]', (inputs) =>
        partOf(player.users[Math.floor(Number(inputs.NUMBER)) - 1], inputs),
      ),
      isHere: question('is [USER] here?', ({ USER }) => player.findUser(USER) !== undefined),
      isAway: question(
        'is [USER] away?',
        ({ USER }) => !player.findUser(USER) && !!player.findUser(USER, player.session?.peer.away ?? []),
      ),
    },
    player.motion.blocks,
    {
      setState: command('set my state to [STATE]', ({ STATE }) => player.setState(STATE)),
      stateOf: reporter(
        'state of [USER]',
        ({ USER }) => player.session?.statesById.get(player.findUser(USER)?.id ?? '') ?? '',
      ),
    },
    player.variables.blocks,
    {
      isClockReady: question('shared clock ready?', () => clock()?.isReady ?? false),
      clock: reporter('shared clock', () => Math.floor(clock()?.now() ?? 0) / 1000),
    },
  ];
}
