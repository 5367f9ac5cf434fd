import { PAYLOAD_KIND } from '../../../../../protocol/payload.ts';
import { DELETED } from '../../../../../protocol/variables/entry.ts';
import { LAST_VERSION } from '../../../../../protocol/variables/limits.ts';
import {
  above,
  asText,
  define,
  equals,
  join,
  minus,
  mod,
  not,
  plus,
  sameText,
  stopIf,
  until,
  variable,
  when,
} from '../../language/index.ts';
import { atLeast } from '../bounds.ts';
import { warn } from '../hints.ts';
import { allowed, checkChange } from './checks.ts';
import {
  asItem,
  body,
  found,
  made,
  makeBody,
  makeEntry,
  spellBody,
  takeApart,
  warnOfLetters,
} from './entry.ts';
import { publish } from './keeping.ts';
import { draft, draftRow, drafts } from './pending.ts';
import { hideValue, sharedKeys, showValue } from './public.ts';
import { clock, entryRow, findEntry, held, horizon, isHeld, isSet, showHeld } from './store.ts';

const version = variable('next version');

export const addDraft = define(
  'draft a change of kind (kind) to (name) with (value)',
  'A change waits here until we have all the variables and it is our turn to write. A newer one replaces it.',
  (kind, name, value) => {
    checkChange(name, value, sharedKeys.indexOf(asText(name)));
    stopIf(equals(allowed, 'no'), () => showHeld(name));
    draftRow.set(draft.key.all.indexOf(asText(name)));
    when(above(draftRow, 0), drafts.deleteRow, () => draftRow.set(plus(drafts.size, 1)));
    drafts.insert({ key: asText(name), name, kind, value });
    when(
      equals(kind, DELETED),
      () => hideValue(name),
      () => showValue(name, value),
    );
  },
);

export const publishBody = define(
  'publish the body as a new version',
  'Its version is even, and above all that we have seen, so it beats them.',
  () => {
    makeEntry(0, body);
    findEntry(asItem(made));
    version.set(clock);
    atLeast(version, horizon);
    when(isHeld, () => atLeast(version, held.version));
    version.change(minus(2, mod(version, 2)));
    stopIf(above(version, LAST_VERSION), () =>
      warn('Someone has used up that shared variable. Try another name.'),
    );
    makeEntry(version, body);
    publish(asItem(made));
  },
);

export const setVariable = define(
  'really set (name) to (value)',
  'A variable keeps the capitals that it was made with. Setting it to the value that it has costs nothing.',
  (name, value) => {
    entryRow.set(held.key.all.indexOf(asText(name)));
    when(
      isHeld,
      () => {
        takeApart(held.item);
        makeBody(PAYLOAD_KIND.text, found.name, value);
        stopIf(sameText(asItem(join(found.version, found.author, body)), held.item));
      },
      () => spellBody(name, value),
    );
    when(equals(body, ''), warnOfLetters, publishBody);
  },
);

export const deleteVariable = define(
  'really delete (name)',
  'An entry stays behind to say so. Otherwise someone who missed this would bring the variable back.',
  (name) =>
    until(not(isSet(asText(name))), () => {
      entryRow.set(held.key.all.indexOf(asText(name)));
      takeApart(held.item);
      makeBody(DELETED, found.name, plus(found.version, 0));
      publishBody();
      stopIf(above(version, LAST_VERSION));
    }),
);

export const finishDraft = define(
  'finish the draft of kind (kind) for (name) with (value)',
  'This is for the oldest draft. If it fails, the game sees the old value again.',
  (kind, name, value) => {
    draftRow.set(1);
    drafts.deleteRow();
    when(
      equals(kind, DELETED),
      () => deleteVariable(name),
      () => setVariable(name, value),
    );
    showHeld(name);
  },
);

export const finishOldestDraft = (): void =>
  finishDraft(draft.kind.all.item(1), draft.name.all.item(1), draft.value.all.item(1));
