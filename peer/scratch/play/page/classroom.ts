// The page that a pupil gets from `cloudpost serve --static game.sb3`.
import type { Write } from './cloud-link.ts';
import { find } from './dom.ts';
import { takeOverSockets } from './network.ts';
import { fetchProjectFiles } from './project-files.ts';
import { startStage, whyNotStarted } from './stage.ts';

const NAME_ITEM = 'cloudpost name';

const { room = '', projectUrl = '', nameUrl = '' } = document.body.dataset;
const note = find('#note');

/** A school may have turned storage off. Then the name is asked for each time. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function askName(): Promise<string> {
  const form = find<HTMLFormElement>('form');
  const input = find<HTMLInputElement>('#typed');
  const advice = find('#advice');

  /** Gives no name if the text has none in it, or has changed meanwhile. */
  async function tidy(): Promise<string> {
    const typed = input.value;
    const name = await fetch(`${nameUrl}?${new URLSearchParams({ typed })}`)
      .then((response) => (response.ok ? response.text() : undefined))
      .catch(() => undefined);
    if (typed !== input.value) return '';
    if (name === undefined) advice.textContent = 'You are offline. Check the Wi-Fi, and try again.';
    else advice.textContent = name ? `The others will see you as ${name}` : 'Type some letters or numbers.';
    return name ?? '';
  }

  form.hidden = false;
  input.focus();
  input.oninput = tidy;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const name = await tidy();
      if (!name) return;
      withStorage((storage) => storage.setItem(NAME_ITEM, name));
      form.remove();
      resolve(name);
    };
  });
}

/** As a packaged project does: each variable's newest value goes out at the end of the frame. */
function paceByFrame(send: (write: Write) => void): (write: Write) => void {
  const newest = new Map<string, Write>();
  return (write) => {
    if (newest.size === 0) {
      queueMicrotask(() => {
        newest.forEach(send);
        newest.clear();
      });
    }
    newest.set(write.name, write);
  };
}

function showStatus(isOnline: boolean, problem: string): void {
  document.body.dataset.state = isOnline ? 'online' : 'offline';
  const text = isOnline ? '' : `Offline. ${problem || 'Trying to get back in…'}`;
  if (note.textContent !== text) note.textContent = text;
}

/** The project hears keys only while no button has the focus. */
function onPress(selector: string, act: () => void): void {
  const button = find(selector);
  button.onclick = () => {
    button.blur();
    act();
  };
}

async function join(): Promise<void> {
  const name = withStorage((storage) => storage.getItem(NAME_ITEM)) || (await askName());
  find('#name').textContent = name;
  find('#game').hidden = false;
  onPress('#rename', () => {
    withStorage((storage) => storage.removeItem(NAME_ITEM));
    location.reload();
  });
  takeOverSockets();
  const stage = await startStage(
    find('#stage'),
    fetchProjectFiles(projectUrl, () => showStatus(false, '')),
    {
      name,
      room,
      pace: paceByFrame,
      onStatus: showStatus,
    },
  );
  onPress('#flag', () => stage.greenFlag());
  onPress('#stop', () => stage.stopAll());
}

join().catch((error) => {
  document.body.dataset.state = 'broken';
  note.textContent = whyNotStarted(error);
});
