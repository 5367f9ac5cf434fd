// Gets a pupil a name that nobody else in the class is using, and keeps it theirs.
import { find } from './dom.ts';
import { recall, save, saveInTab } from './saved.ts';

const RENEW_MS = 10_000;
const TAKEN = 409;

const { room, nameUrl = '', claimUrl = '' } = document.body.dataset;
const draw = (): string => crypto.getRandomValues(new Uint32Array(2)).join('');
const browser = recall('browser') || draw();

const takenAdvice = (name: string): string =>
  `Someone is already playing as ${name}. Add a letter or a number, or try a nickname.`;

/** With the server out of reach, the game goes on, and a later claim settles it. */
async function claim(name: string): Promise<boolean> {
  const response = await fetch(`${claimUrl}?${new URLSearchParams({ name, browser })}`).catch(
    () => undefined,
  );
  return response?.status !== TAKEN;
}

function ask(reason: string): Promise<string> {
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

  if (reason) advice.textContent = reason;
  form.hidden = false;
  input.focus();
  input.oninput = tidy;
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const name = await tidy();
      if (!name) return;
      if (await claim(name)) {
        form.remove();
        resolve(name);
      } else advice.textContent = takenAdvice(name);
    };
  });
}

/** A project reads its username as it starts, so a new name needs a new start. */
function askAfresh(reason: string): void {
  saveInTab('name', '');
  saveInTab('reason', reason);
  location.reload();
}

/** The server cannot tell a second tab from a reload, so the older tab gives way by itself. */
function giveWayToNewerTab(name: string): void {
  const seat = JSON.stringify([room, name.toLowerCase()]);
  save('newest tab', seat + draw());
  addEventListener('storage', ({ newValue }) => {
    if (newValue?.startsWith(seat)) askAfresh(`${name} is now playing in another tab.`);
  });
}

export async function takeName(): Promise<string> {
  save('browser', browser);
  let name = recall('name');
  if (!name) name = await ask(recall('reason'));
  else if (!(await claim(name))) name = await ask(takenAdvice(name));
  save('name', name);
  giveWayToNewerTab(name);
  setInterval(async () => (await claim(name)) || askAfresh(takenAdvice(name)), RENEW_MS);
  return name;
}

export function changeName(): void {
  save('name', '');
  askAfresh('');
}
