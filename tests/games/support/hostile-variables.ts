import { nodeRuntime } from '../../../peer/runtimes/node/runtime.ts';
import { packBytes } from '../../../protocol/codec/packed.ts';
import { makeEntry } from '../../../protocol/variables/entry.ts';
import { batchItem, claimItem, entryItem } from '../../../protocol/variables/items.ts';
import { keyOf } from '../../../protocol/variables/voter.ts';
import { crcOf } from '../../../protocol/wire/digits.ts';
import { pick } from '../../sim/random.ts';

const { compressors } = nodeRuntime;
const BAD_BATCHES = [
  '[]',
  '7',
  '[[1],[1],[2],["x"],["{"]]',
  '[["1"],[{}],[1],[7],[null]]',
  '[[-1],[1],[1],["x"],[""]]',
];

/** Well-formed records of shared variables, with extreme numbers and with nonsense inside. */
export function hostileVariableRecord(random: () => number, victimAlias: number) {
  const below = (limit: number) => Math.floor(limit * random());
  const digits = (count: number) => Array.from({ length: count }, () => below(10)).join('');
  const number = (width: number) => pick([0, 1, below(50), below(10 ** width), 10 ** width - 1], random);
  const some = (make) => Array.from({ length: below(4) }, make);
  const name = () => pick(['__proto__', 'constructor', '\u001b[2J', `junk ${below(9)}`], random);
  const entry = () =>
    makeEntry({
      name: name(),
      version: number(9) || 1,
      author: number(7),
      kind: below(3),
      text: String(below(99)),
    });
  const item = () =>
    pick(
      [
        () => digits(below(60)),
        () => entryItem(entry()),
        () => entryItem(entry()) + digits(below(5)),
        () => batchItem(some(entry), compressors),
        () => `4${packBytes(compressors.deflate(Buffer.from(pick(BAD_BATCHES, random)), new Uint8Array()))}`,
        () => claimItem({ type: 'proposal', ballot: number(10), base: number(9), entry: entry() }),
        () =>
          claimItem({ type: 'promise', ballot: number(10), earlier: { ballot: number(10), entry: entry() } }),
      ],
      random,
    )();
  const horizon = random() < 0.8 ? 0 : number(8);
  const header = { horizon, witness: victimAlias, isBusy: random() < 0.5 };
  const sums = random() < 0.3 ? [] : Array.from({ length: 10 }, () => number(7));
  const [whole, isOn] = [item(), random() < 0.5];
  const vote = () => ({ key: keyOf(name()), ballot: number(10), hasAccepted: isOn });
  return pick(
    [
      { type: 'variable-items', ...header, items: some(item) },
      {
        type: 'variable-piece',
        ...header,
        check: crcOf(whole),
        index: below(2),
        count: number(3),
        digits: whole,
      },
      { type: 'variable-missing', to: victimAlias, check: number(10), indexes: some(() => number(3)) },
      { type: 'variable-receipts', checks: some(() => number(10)) },
      { type: 'variable-summary', horizon, cut: number(9), mark: number(4), sums },
      {
        type: 'variable-ask',
        to: victimAlias,
        horizon,
        cut: number(9),
        group: below(10),
        offers: isOn,
        isCatchingUp: isOn,
        sums,
      },
      { type: 'variable-votes', size: number(3), votes: some(vote) },
    ],
    random,
  );
}
