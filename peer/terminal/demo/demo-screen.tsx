import type { ReactNode } from 'react';
import type { LinkName } from '../../../protocol/limits.ts';
import { DEFAULT_URL } from '../../client/address.ts';
import { Column, Lines } from '../ui/panel.tsx';
import type { Hint, Screen, Size } from '../ui/screen.ts';
import { faint, good, wrapped } from '../ui/spans.ts';
import type { DemoRoom } from './demo-room.ts';

const SWITCH_KEY = '/';

/** Both links' rooms run all the time, so a switch is instant and ends no game. */
export class DemoScreen implements Screen {
  readonly #rooms: Record<LinkName, DemoRoom>;
  readonly #program: string;
  #link: LinkName = 'classic';

  /** `program` is how this user starts cloudpost. */
  constructor(rooms: Record<LinkName, DemoRoom>, program: string) {
    this.#rooms = rooms;
    this.#program = program;
  }

  press(key: string): void {
    if (key === SWITCH_KEY) this.#link = this.#otherLink();
    else this.#rooms[this.#link].screen.press(key);
  }

  hints(): Hint[] {
    return [[SWITCH_KEY, `try ${this.#otherLink()}`], ...this.#rooms[this.#link].screen.hints()];
  }

  draw({ width, height }: Size): ReactNode {
    const { screen, you } = this.#rooms[this.#link];
    const command = [
      `${this.#program} ${screen.command}`,
      ...(this.#link === 'classic' ? ['--link classic'] : []),
      ...(you.url === DEFAULT_URL ? [] : [`--url ${you.url}`]),
    ].join(' ');
    const label = [' Join from a second terminal: ', ' Join with: ', ' Join: '].find(
      (text) => text.length + command.length <= width,
    );
    const footer = label
      ? [[faint(label), good(command)]]
      : wrapped(command, width - 1)
          .slice(0, 2)
          .map((line) => [' ', good(line)]);
    return (
      <Column>
        {screen.draw({ width, height: height - footer.length })}
        <Lines lines={footer} width={width} />
      </Column>
    );
  }

  #otherLink(): LinkName {
    return this.#link === 'classic' ? 'lanes' : 'classic';
  }
}
