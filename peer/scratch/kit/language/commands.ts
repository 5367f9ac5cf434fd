import { block } from 'hikkaku';
import * as blocks from 'hikkaku/blocks';
import { type Reporter, slot, type Value } from './values.ts';

type Body = () => void;

export function when(condition: Reporter, then: Body, otherwise?: Body): void {
  if (otherwise) blocks.ifElse(slot(condition), then, otherwise);
  else blocks.ifThen(slot(condition), then);
}

export function stop(): void {
  block('control_stop', {
    fields: { STOP_OPTION: ['this script', null] },
    mutation: { tagName: 'mutation', children: [], hasnext: 'false' } as never,
  });
}

/** Ends the custom block early, after `last`, if the condition holds. */
export function stopIf(condition: Reporter, last?: Body): void {
  when(condition, () => {
    last?.();
    stop();
  });
}

export const repeat = (count: Value, body: Body): void => void blocks.repeat(slot(count), body);
export const until = (done: Reporter, body: Body): void => void blocks.repeatUntil(slot(done), body);
export const forever = (body: Body): void => void blocks.forever(body);
export const wait = (seconds: Value): void => void blocks.wait(slot(seconds));
export const waitUntil = (condition: Reporter): void => void blocks.waitUntil(slot(condition));
export const broadcast = (name: string): void => void blocks.broadcast(name);
export const broadcastAndWait = (name: string): void => void blocks.broadcastAndWait(name);
export const say = (text: Value): void => void blocks.say(slot(text));
export const ask = (question: Value): void => void blocks.askAndWait(slot(question));
export const wear = (costume: Value): void => void blocks.switchCostumeTo(slot(costume));
export const goTo = (x: Value, y: Value): void => void blocks.gotoXY(slot(x), slot(y));
export const cloneMyself = (): void => void blocks.createClone(blocks.CREATE_CLONE_MYSELF);
