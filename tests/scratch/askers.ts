import {
  equals,
  join,
  list,
  packProject,
  username,
  variable,
  wait,
  when,
  whenFlagClicked,
  whenReceived,
} from '../../peer/scratch/kit/language/index.ts';
import { starter } from '../../peer/scratch/kit/projects/starter.ts';
import { asking } from '../../peer/scratch/kit/sprite/asking/part.ts';
import * as ask from '../../peer/scratch/kit/sprite/asking/public.ts';
import type { Part } from '../../peer/scratch/kit/sprite/part.ts';
import { copiedBlocks, joinAs } from '../../peer/scratch/kit/sprite/public.ts';
import { cloudpostSprite } from '../../peer/scratch/kit/sprite/sprite.ts';
import type { World } from '../sim/world.ts';
import { addBlocks } from './players.ts';

const SCRIPTS = [0, 1, 2].map((number) => ({
  start: `ask ${number}`,
  inputs: list(`inputs ${number}`, 'shared'),
  status: variable(`status ${number}`, 'shared', ''),
  reply: variable(`reply ${number}`, 'shared', ''),
}));
const questionsHeard = list('questions heard', 'shared');

/** A game's own sprite, with three scripts that ask. It answers "echo" at once, and "slow" after a second. */
export function askingProject(parts: Part[] = [asking]) {
  const scripts = [
    whenFlagClicked('Joins.', () => joinAs(username)),
    ...SCRIPTS.map(({ start, inputs, status, reply }) =>
      whenReceived(start, 'Asks.', () => {
        ask.askAndWait(inputs.item(1), inputs.item(2), inputs.item(3));
        status.set(ask.replyStatus);
        reply.set(ask.theirReply);
      }),
    ),
    whenReceived(ask.NEW_QUESTION, 'Answers.', () => {
      questionsHeard.add(ask.question);
      when(equals(ask.questionTopic, 'slow'), () => wait(1));
      when(equals(ask.questionTopic, 'accent'), () => ask.reply('é'));
      for (const topic of ['echo', 'slow'])
        when(equals(ask.questionTopic, topic), () => ask.reply(join(ask.asker, ' said ', ask.question)));
    }),
  ];
  const columns = [copiedBlocks(joinAs, ask.askAndWait, ask.reply, ...scripts)];
  const game = { name: 'game', costumes: starter.sprites[0].costumes, x: 0, y: 0, columns };
  return packProject({ ...starter, monitors: [], sprites: [game, cloudpostSprite({ parts })] });
}

export async function addAsker(world: World, name: string, json: Uint8Array) {
  const player = await addBlocks(world, name, { json });
  const { project } = player;
  /** Starts one of the scripts. Returns a function that reports what it found once it went on. */
  const startAsking = (user: string, topic: string, text = '', script = 0) => {
    project.variable(`inputs ${script}`).value = [user, topic, text];
    project.variable(`status ${script}`).value = 'waiting';
    project.vm.runtime.startHats('event_whenbroadcastreceived', { BROADCAST_OPTION: `ask ${script}` });
    return () => ({ status: project.read(`status ${script}`), reply: project.read(`reply ${script}`) });
  };
  const askAndWait = async (user: string, topic: string, text = '') => {
    const found = startAsking(user, topic, text);
    await world.runUntil(() => found().status !== 'waiting', 200_000);
    return found();
  };
  return Object.assign(player, { startAsking, askAndWait });
}
