import { isDeepStrictEqual } from 'node:util';
import { type History, label, type Sent } from '../history.ts';

/** A message arrives intact, at most once, in order, only at its addressee, and as its sender was told. */
export function checkDelivery(history: History): string[] {
  const faults: string[] = [];
  const arrivedAtMs = new Map<Sent, number>();
  const newestByPair = new Map<string, number>();
  for (const { by, from, data, atMs } of history.received) {
    const serial = history.sent.findIndex((sent) => sent.to === by && isDeepStrictEqual(sent.data, data));
    const sent = history.sent[serial];
    const pair = `${from.id} to ${by.peer.id}`;
    if (sent?.from.peer.id !== from.id)
      faults.push(`${label(by)} got a message that ${from.name} never sent it`);
    else if (arrivedAtMs.has(sent)) faults.push(`message ${serial} arrived twice`);
    else if (serial < (newestByPair.get(pair) ?? -1)) faults.push(`message ${serial} arrived out of order`);
    arrivedAtMs.set(sent, atMs);
    newestByPair.set(pair, serial);
  }
  history.sent.forEach((sent, serial) => {
    const { outcome } = sent;
    if (outcome?.error?.delivery === 'not-sent' && arrivedAtMs.has(sent)) {
      faults.push(`message ${serial} arrived, though reported as not sent`);
    }
    if (!outcome || outcome.error) return;
    if (!((arrivedAtMs.get(sent) ?? Infinity) <= outcome.atMs)) {
      faults.push(`message ${serial} was confirmed before it arrived`);
    }
    if (sent.isRequest && !isDeepStrictEqual(outcome.answer, sent.data)) {
      faults.push(`request ${serial} got the wrong answer`);
    }
  });
  return faults;
}
