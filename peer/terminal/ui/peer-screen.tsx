import { writeFileSync } from 'node:fs';
import type { ReactNode } from 'react';
import type { Peer, Status } from '../../types.ts';
import { fileError } from '../file-error.ts';
import { cycled } from './keys.ts';
import { LinkActivity } from './link-activity.ts';
import { StepsPanel, VariablesPanel, variablesHeight } from './link-panels.tsx';
import { Column, Lines } from './panel.tsx';
import type { Hint, Screen, Size, Tab } from './screen.ts';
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

const FLASH_MS = 6000;

const STATES: Record<Status['state'], Span> = {
  idle: busy('○ joining'),
  connecting: busy('○ joining'),
  online: good('● online'),
  reconnecting: bad('○ reconnecting'),
  closed: bad('○ closed'),
};

/** What every tab is made from. */
export interface Desk {
  readonly peer: Peer;
  readonly activity: LinkActivity;
  changed(): void;
}

export type TabMaker = (desk: Desk) => Tab;

/** One peer's screen: who and where it is, its tabs, its troubles, and the key that saves its log. */
export class PeerScreen implements Screen {
  readonly #desk: Desk;
  readonly #logPath: string | undefined;
  #tabs: Tab[] = [];
  #shown = 0;
  #flash: { text: string; style: typeof good; untilMs: number } | undefined;

  constructor(peer: Peer, changed: () => void, logPath?: string) {
    this.#desk = { peer, changed, activity: new LinkActivity(peer, changed) };
    this.#logPath = logPath;
    for (const event of ['status', 'join', 'leave'] as const) peer.on(event, changed);
  }

  /** Until this is done, the screen shows the steps of joining. */
  async join(...makers: TabMaker[]): Promise<void> {
    await this.#desk.peer.join();
    this.#tabs = makers.map((make) => make(this.#desk));
    this.#desk.changed();
  }

  close(): void {
    for (const tab of this.#tabs) tab.close();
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
    return [...(this.#tabs[this.#shown]?.hints() ?? []), ...toNext, ['^S', 'save log']];
  }

  draw({ width, height }: Size): ReactNode {
    const top = [this.#header(width), ...this.#banner(width)];
    const size = { width, height: height - top.length };
    return (
      <Column>
        <Lines lines={top} width={width} />
        {this.#tabs[this.#shown]?.draw(size) ?? <Joining activity={this.#desk.activity} {...size} />}
      </Column>
    );
  }

  #header(width: number): Spans {
    const { name, room, link, status } = this.#desk.peer;
    const tabs = this.#tabs.map((tab, index) => {
      if (index === this.#shown) return chosen(` ${tab.title} `);
      return tab.wantsAttention() ? urgent(` ${tab.title}•`) : faint(` ${tab.title} `);
    });
    const dot = faint(' · ');
    const who = [own(name), dot, strong(link)];
    const state = [dot, STATES[status.state], ' '];
    const choices: [Spans, Spans][] = [
      [
        [strong(' cloudpost '), ...tabs],
        [...who, dot, `room ${room}`, ...state],
      ],
      [
        [strong(' cloudpost '), ...tabs],
        [...who, ...state],
      ],
      [tabs, [...who, ...state]],
    ];
    const [left, right] = choices.find((parts) => widthOf(parts.flat()) < width) ?? [tabs, [...who, ' ']];
    return spread(left, right, width);
  }

  #banner(width: number): Spans[] {
    const { status, clock } = this.#desk.peer;
    const flash = this.#flash && clock.now() < this.#flash.untilMs ? this.#flash : undefined;
    const text = flash?.text ?? status.error?.message ?? status.notice ?? '';
    return wrapped(text, width - 2)
      .slice(0, 2)
      .map((line) => [' ', (flash?.style ?? busy)(line)]);
  }

  #saveLog(): void {
    const { peer, activity } = this.#desk;
    const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '');
    const path = this.#logPath ?? `cloudpost-${peer.name}-${stamp}.log`;
    const untilMs = peer.clock.now() + FLASH_MS;
    try {
      writeFileSync(path, activity.logText());
      this.#flash = { text: `Saved the debug log as ${path}`, style: good, untilMs };
    } catch (error) {
      this.#flash = { text: fileError('write', path, error).message, style: bad, untilMs };
    }
  }
}

function Joining({ activity, width, height }: Size & { activity: LinkActivity }): ReactNode {
  const variablesRows = Math.min(height - 3, variablesHeight(activity.peer.link));
  return (
    <Column>
      <Lines lines={[[], [busy(' Joining: asking who is here…')]]} width={width} height={3} />
      <VariablesPanel activity={activity} width={width} height={variablesRows} />
      <StepsPanel activity={activity} width={width} height={height - 3 - variablesRows} />
    </Column>
  );
}
