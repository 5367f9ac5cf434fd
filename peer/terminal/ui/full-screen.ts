import { EventEmitter } from 'node:events';

/** The alternate screen, with no cursor and no wrapping. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[?7h\x1b[?25h\x1b[?1049l';

/**
 * Takes whole frames from Ink, and rewrites only the rows that changed. Left to itself, Ink clears the
 * terminal and its scrollback for every frame of full height, and draws nothing when `CI` is set.
 */
export class FullScreen extends EventEmitter {
  readonly #terminal: NodeJS.WriteStream;
  #shownRows: string[] = [];

  constructor(terminal: NodeJS.WriteStream) {
    super();
    this.#terminal = terminal;
    terminal.write(ENTER);
    terminal.on('resize', this.#onResize);
    process.on('exit', this.close);
  }

  get columns(): number {
    return this.#terminal.columns || 80;
  }

  get rows(): number {
    return this.#terminal.rows || 24;
  }

  write(frame: string): void {
    const rows = frame.split('\n').slice(0, this.rows);
    const changes = rows.map((row, index) =>
      row === this.#shownRows[index] ? '' : `\x1b[${index + 1}H\x1b[2K${row}`,
    );
    this.#shownRows = rows;
    if (changes.some(Boolean)) this.#terminal.write(changes.join(''));
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    this.#terminal.off('resize', this.#onResize);
    this.#terminal.write(LEAVE);
  };

  readonly #onResize = (): void => {
    this.#shownRows = [];
    this.emit('resize');
  };
}
