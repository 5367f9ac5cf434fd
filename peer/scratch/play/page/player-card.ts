import { copyOf, find } from './dom.ts';
import type { FrameWindow } from './frame.ts';
import type { Entry, Seat } from './messages.ts';
import type { ProjectFiles } from './project-files.ts';

export interface CardOwner {
  /** The same for every player, so that a project is fetched and unzipped once. */
  projectFiles(): Promise<ProjectFiles>;
  onKeyboard(card: PlayerCard): void;
  onRemove(card: PlayerCard): void;
  onEntry(entry: Entry): void;
}

type State = 'loading' | 'online' | 'offline' | 'broken';

/** One player on the page: a name, some buttons, and a frame that runs the project. */
export class PlayerCard {
  readonly element = copyOf('#card');
  readonly name: string;
  readonly #owner: CardOwner;
  #frame: HTMLIFrameElement | undefined;
  #isOffline = false;
  #hasKeyboard = false;

  constructor({ name, number }: Seat, owner: CardOwner) {
    this.name = name;
    this.#owner = owner;
    this.element.dataset.seat = `${number}`;
    this.element.setAttribute('aria-label', name);
    this.#part('h2').textContent = name;
    this.#part('.keyboard').onclick = () => this.takeKeyboard();
    this.#part('.reload').onclick = () => this.load();
    this.#part('.offline').onclick = () => this.#setOffline(!this.#isOffline);
    this.#part('.remove').onclick = () => owner.onRemove(this);
  }

  get player(): FrameWindow['player'] {
    return (this.#frame?.contentWindow as FrameWindow | null | undefined)?.player;
  }

  /** Like closing a tab and opening it again, so the project gets no chance to say goodbye. */
  load(): void {
    const hadFocus = document.activeElement === this.#frame;
    this.unload();
    const files = this.#owner.projectFiles();
    const frame = copyOf('#frame') as HTMLIFrameElement;
    this.#frame = frame;
    frame.title = `${this.name}'s game`;
    frame.onload = () => {
      for (const use of ['focus', 'keydown', 'pointerup'])
        frame.contentWindow?.addEventListener(use, () => this.#owner.onKeyboard(this));
      const isFocusFree = hadFocus || document.activeElement === document.body;
      if (this.#hasKeyboard && isFocusFree) this.takeKeyboard();
      void this.#start(frame, files);
    };
    this.#part('.screen').prepend(frame);
  }

  unload(): void {
    this.#frame?.remove();
    this.#frame = undefined;
    this.#show('loading', 'Loading…');
  }

  takeKeyboard(): void {
    this.#owner.onKeyboard(this);
    this.#frame?.focus({ preventScroll: true });
    this.player?.takeKeyboard();
  }

  /** Only that player is heard, since several copies of one sound make an echo. */
  showKeyboard(hasKeyboard: boolean): void {
    this.#hasKeyboard = hasKeyboard;
    this.#part('.keyboard').setAttribute('aria-pressed', `${hasKeyboard}`);
    this.element.classList.toggle('has-keyboard', hasKeyboard);
    this.player?.setAudible(hasKeyboard);
  }

  async #start(frame: HTMLIFrameElement, files: Promise<ProjectFiles>): Promise<void> {
    const show = (state: State, note: string) => frame === this.#frame && this.#show(state, note);
    try {
      if (!this.player) throw new Error('This player could not load. Press Reload to try again.');
      this.player.setOffline(this.#isOffline);
      await this.player.start(this.name, files, {
        onStatus: (isOnline) => (isOnline ? show('online', '') : show('offline', 'Offline')),
        onProblem: (problem) => this.#owner.onEntry({ ...problem, user: this.name, isProblem: true }),
      });
      this.player?.setAudible(this.#hasKeyboard);
    } catch (error) {
      show('broken', (error as Error).message);
    }
  }

  #setOffline(isOffline: boolean): void {
    this.#isOffline = isOffline;
    this.player?.setOffline(isOffline);
    const button = this.#part('.offline');
    button.title = isOffline ? 'Go online' : 'Go offline';
    button.classList.toggle('is-on', isOffline);
    find('span', button).textContent = button.title;
  }

  #show(state: State, note: string): void {
    if (this.element.dataset.state === state) return;
    this.element.dataset.state = state;
    this.#part('.note').textContent = note;
  }

  #part(selector: string): HTMLElement {
    return find(selector, this.element);
  }
}
