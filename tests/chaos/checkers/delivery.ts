import { isDeepStrictEqual } from 'node:util';
import { Messages, type Sent } from '../actors/messages.ts';
import type { History } from '../history.ts';

/** A message arrives intact, at most once, in order, only at its addressee, and as its sender was told. */
export function checkDelivery(history: History): string[] {
  const { sent: allSent = [], received = [] } = history.actor(Messages) ?? {};
  const faults: string[] = [];
  const arrivedAtMs = new Map<Sent, number>();
  const newestByPair = new Map<string, number>();
  for (const { by, fromId, data, atMs } of received) {
    const serial = allSent.findIndex((sent) => sent.to === by && isDeepStrictEqual(sent.data, data));
    const sent = allSent[serial];
    const pair = `${fromId} to ${by.id}`;
    if (sent?.from.id !== fromId)
      faults.push(`${by.label} got a message that ${history.find(fromId)?.label} never sent it`);
    else if (arrivedAtMs.has(sent)) faults.push(`message ${serial} arrived twice`);
    else if (serial < (newestByPair.get(pair) ?? -1)) faults.push(`message ${serial} arrived out of order`);
    arrivedAtMs.set(sent, atMs);
    newestByPair.set(pair, serial);
  }
  allSent.forEach((sent, serial) => {
    const { outcome, from, to } = sent;
    const which = `message ${serial} from ${from.label} to ${to.label}`;
    if (outcome?.error?.delivery === 'not-sent' && arrivedAtMs.has(sent))
      faults.push(`${which} arrived, though reported as not sent`);
    if (!outcome || outcome.error || sent.isOptional) return;
    const isInTime = to.readsAtOnce
      ? (arrivedAtMs.get(sent) ?? Infinity) <= outcome.atMs
      : arrivedAtMs.has(sent) || to.isDead;
    if (!isInTime) faults.push(`${which} was confirmed before it arrived`);
    if (sent.isRequest && !isDeepStrictEqual(outcome.answer, sent.data))
      faults.push(`request ${serial} got the wrong answer`);
  });
  return faults;
}
