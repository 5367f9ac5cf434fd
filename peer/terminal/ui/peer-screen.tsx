import type { ReactNode } from 'react';
import { fileError, replaceFile, replaceFileWithBackup } from '../../../common/files.ts';
import type { Peer, Status } from '../../client/types.ts';
import { cycled } from './keys.ts';
import { LinkActivity } from './link-activity.ts';
import { LinkPanels } from './link-panels.tsx';
import { Notice } from './notice.ts';
import { Column, Lines } from './panel.tsx';
import type { Hint, Redraws, Screen, Size, Tab } from './screen.ts';
import {
  bad,
  busy,
  chosen,
  faint,
  good,
  own,
  type Span,
  type Spans,
  spread,
  strong,
  urgent,
  widthOf,
  wrapped,
} from './spans.ts';

const STATES: Record<Status['state'], Span> = {
  idle: busy('○ joining'),
  connecting: busy('○ joining'),
  online: good('● online'),
  reconnecting: bad('○ reconnecting'),
  closed: bad('○ closed'),
};

/** What every tab is made from. */
export interface TabContext {
  readonly peer: Peer;
  readonly activity: LinkActivity;
  readonly redraws: Redraws;
}

export type TabMaker = (context: TabContext) => Tab;

interface PeerScreenOptions {
  logPath?: string;
  /** Takes the place of the room and the connection's state in the header. */
  aside?: () => Spans;
}

/** One peer's screen: who and where it is, its tabs, its troubles, and the key that saves its log. */
export class PeerScreen implements Screen {
  readonly #context: TabContext;
  readonly #options: PeerScreenOptions;
  readonly #notice: Notice;
  #tabs: Tab[] = [];
  #shown = 0;
  #savedLogPath: string | undefined;

  constructor(peer: Peer, redraws: Redraws, options: PeerScreenOptions = {}) {
    this.#context = { peer, redraws, activity: new LinkActivity(peer, redraws.soon) };
    this.#options = options;
    this.#notice = new Notice(peer.clock, redraws.soon);
    for (const event of ['status', 'join', 'leave', 'gone'] as const) peer.on(event, redraws.soon);
  }

  /** The command that shows the same as this screen does now. */
  get command(): string {
    return this.#tabs[this.#shown]?.title.toLowerCase() ?? 'wazzup';
  }

  /** Until this is done, the screen shows the steps of joining. */
  async join(...makers: TabMaker[]): Promise<void> {
    const { peer } = this.#context;
    // A handler, even a removed one, makes messages wait unconfirmed until a tab takes them.
    const removeHandler = peer.receive(() => {});
    removeHandler();
    await peer.join();
    this.#tabs = makers.map((make) => make(this.#context));
    this.#context.redraws.soon();
  }

  close(): Promise<unknown> {
    return Promise.all(this.#tabs.map((tab) => tab.close()));
  }

  press(key: string): void {
    if (key === 'ctrl-s') this.#saveLog();
    else if (key.endsWith('tab'))
      this.#shown = cycled(this.#shown, key === 'tab' ? 1 : -1, this.#tabs.length);
    else this.#tabs[this.#shown]?.press(key);
  }

  hints(): Hint[] {
    const next = this.#tabs.length > 1 ? this.#tabs[cycled(this.#shown, 1, this.#tabs.length)] : undefined;
    const toNext: Hint[] = next ? [['Tab', next.title.toLowerCase()]] : [];
    return [...toNext, ...(this.#tabs[this.#shown]?.hints() ?? []), ['^S', 'save log']];
  }

  draw({ width, height }: Size): ReactNode {
    const top = [this.#header(width), ...this.#banner(width)];
    const size = { width, height: height - top.length };
    return (
      <Column>
        <Lines lines={top} width={width} />
        {this.#tabs[this.#shown]?.draw(size) ?? <Joining activity={this.#context.activity} {...size} />}
      </Column>
    );
  }

  #header(width: number): Spans {
    const { name, room, link, status } = this.#context.peer;
    const tabs = this.#tabs.map((tab, index) => {
      if (index === this.#shown) return chosen(` ${tab.title} `);
      return tab.wantsAttention() ? urgent(` ${tab.title}•`) : faint(` ${tab.title} `);
    });
    const dot = faint(' · ');
    const who = [own(name), dot, strong(link)];
    const aside = this.#options.aside?.();
    const end = [dot, ...(aside ?? [STATES[status.state]]), ' '];
    const named = [strong(' cloudpost '), ...tabs];
    const choices: [Spans, Spans][] = [
      [named, [...who, ...(aside ? [] : [dot, `room ${room}`]), ...end]],
      [named, [...who, ...end]],
      [tabs, [...who, ...end]],
    ];
    const [left, right] = choices.find((parts) => widthOf(parts.flat()) < width) ?? [tabs, [...who, ' ']];
    return spread(left, right, width);
  }

  #banner(width: number): Spans[] {
    const { status, away } = this.#context.peer;
    const waiting =
      away.length > 0 ? `Waiting for ${away.map(({ name }) => name).join(', ')} to come back…` : '';
    const trouble = wrapped(status.error?.message ?? status.notice ?? waiting, width - 2).map((line) => [
      ' ',
      busy(line),
    ]);
    return [...this.#notice.lines(width), ...trouble].slice(0, 2);
  }

  #saveLog(): void {
    const { peer, activity } = this.#context;
    const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '');
    const path = this.#options.logPath ?? `cloudpost-${peer.name}-${stamp}.log`;
    try {
      let backup: string | undefined;
      if (path === this.#savedLogPath) replaceFile(path, activity.logText());
      else backup = replaceFileWithBackup(path, activity.logText());
      this.#savedLogPath = path;
      this.#notice.show(
        `Saved the debug log as ${path}${backup ? `, and the old file as ${backup}` : ''}`,
        good,
      );
    } catch (error) {
      this.#notice.show(fileError('write', path, error).message);
    }
  }
}

function Joining({ activity, width, height }: Size & { activity: LinkActivity }): ReactNode {
  return (
    <Column>
      <Lines lines={[[], [busy(' Joining: asking who is here…')]]} width={width} height={3} />
      <LinkPanels activity={activity} width={width} height={height - 3} />
    </Column>
  );
}
