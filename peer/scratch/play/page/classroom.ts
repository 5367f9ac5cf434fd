// The page that a pupil gets from `cloudpost serve --static game.sb3`.
import type { Write } from './cloud-link.ts';
import { find } from './dom.ts';
import { takeOverSockets } from './network.ts';
import { changeName, takeName } from './own-name.ts';
import { fetchProjectFiles } from './project-files.ts';
import { startStage, whyNotStarted } from './stage.ts';

const { room = '', projectUrl = '' } = document.body.dataset;
const note = find('#note');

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
  const name = await takeName();
  find('#name').textContent = name;
  find('#game').hidden = false;
  onPress('#rename', changeName);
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
