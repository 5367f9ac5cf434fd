import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath, launchBrowser } from '../support/browser.ts';
import { joinRoom } from './support/player.ts';
import { eventually, snapshotOf, startServe } from './support/servers.ts';
import { range } from './support/simulated.ts';

const HOSTILE = '<img src=x onerror="document.title=1">';
const PHONE = { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true };

describe.skipIf(!chromiumPath)('the console in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  /** The page's clock stands still, so that a busy machine is not taken for a lost link. */
  async function openConsole(link, device = {}) {
    const page = await browser.newPage(device);
    const errors = [];
    const network = { isUp: true };
    page.setDefaultTimeout(0);
    page.on('pageerror', ({ message }) => errors.push(message));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.routeWebSocket(/feed/, (socket) =>
      socket.connectToServer().onMessage((report) => network.isUp && socket.send(report)),
    );
    await page.goto(link);
    const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    async function confirm(question) {
      expect(await page.getByRole('dialog').getByRole('heading').textContent()).toBe(question);
      await page.locator('#confirm-yes').click();
    }
    return { page, network, shows, confirm };
  }

  test('it shows a room live, as text and only with its link, and its controls work', async () => {
    const { url, site, link } = await startServe(['--memory', '--profile', 'host']);
    const [alice, bob] = [await joinRoom(url, HOSTILE, 'alice'), await joinRoom(url, HOSTILE, 'bob')];
    bob.set('☁ early', HOSTILE);
    const { page, shows, confirm } = await openConsole(link);
    await shows('#players', 'alice#1');
    await shows('#refusals', 'only numbers');

    alice.set(`☁ ${HOSTILE}`, '31337');
    for (const panel of ['#variables', '#writes']) await shows(panel, /☁ <img.*alice #1.*31337/);
    await shows('#rooms', HOSTILE);
    const inkByLane = () =>
      page
        .locator('#players canvas')
        .evaluateAll((lanes: HTMLCanvasElement[]) =>
          lanes.map((lane) =>
            lane.getContext('2d')?.getImageData(0, 0, lane.width, lane.height).data.includes(255),
          ),
        );
    // A tick scrolls away after ten seconds, so each look comes with a new one.
    await eventually(() => {
      alice.set(`☁ ${HOSTILE}`, '31337');
      return inkByLane();
    }).toEqual([true, false]);
    expect(await page.locator('img').count()).toBe(0);

    // A new room would sort first, but waits at the end while the mouse is on the list.
    await page.locator('#rooms button').hover();
    await joinRoom(url, '1');
    await shows('#rooms', /2 players11 player$/);
    await page.locator('h1').hover();
    await shows('#rooms', /^11 player/);

    await alice.sync();
    await page.getByLabel('Loss').fill('100');
    await page.keyboard.press('Tab');
    await shows('#faults .on', 'Loss');
    alice.set('☁ lost', 1);
    await alice.sync();
    await page.getByText('Turn faults off').click();
    await page.locator('#faults .on').waitFor({ state: 'detached' });
    alice.set('☁ found', 2);
    await eventually(() => [...new Set(bob.heard.map(({ value }) => value))]).toEqual(['31337', 2]);

    await page.locator('#players > div', { hasText: 'bob' }).getByText('Drop').click();
    await confirm('Drop “bob #2”?');
    expect((await bob.closed).code).toBe(1006);
    await page.locator('#clear').click();
    await confirm(`Clear room “${HOSTILE}”?`);
    await shows('#variable-count', '0 of 128');
    expect(await snapshotOf(url, HOSTILE)).toEqual({});

    // Nothing that another page on the same port could reach holds the token.
    expect(await page.context().storageState()).toEqual({ cookies: [], origins: [] });
    await page.goto(`${site}/console`);
    await page.getByText('needs its token').waitFor();
    const reachable = await page.evaluate(
      'JSON.stringify([sessionStorage, navigation.entries().map(({ url }) => url)])',
    );
    expect(`${reachable}${await page.content()}`).not.toMatch(/token=|alice/);
  });

  test('on a phone, a class is legible, rows stay put, a reload keeps the room, and a dead link shows', async () => {
    const { url, link } = await startServe(['--memory', '--profile', 'host', '--idle-room-ms', '20']);
    const lastWeek = await joinRoom(url, 'last week');
    lastWeek.set('☁ best', 77);
    lastWeek.socket.close();
    const pupils = await Promise.all(range(30).map((n) => joinRoom(url, 'class', `Maximiliana_Long_${n}`)));
    const { page, network, shows, confirm } = await openConsole(link, PHONE);
    await shows('#player-count', '30 here');
    const misfits = await page
      .locator('html, #players .who, #players .drop, #tabs button')
      .evaluateAll((all) =>
        all.filter((one) => one.scrollWidth > one.clientWidth || one.getBoundingClientRect().right > 390),
      );
    expect(misfits).toHaveLength(0);

    const drop = page.getByRole('button', { name: 'Drop Maximiliana_Long_5 ' });
    const aim = await drop.boundingBox();
    pupils[0].socket.close();
    await joinRoom(url, 'class', 'Aaron');
    await shows('#player-count', '30 here, 1 gone');
    await page.touchscreen.tap(aim.x + 5, aim.y + 5);
    await page.locator('#confirm-yes').tap();
    expect((await pupils[5].closed).code).toBe(1006);

    await page.locator('#players .drop').last().scrollIntoViewIfNeeded();
    network.isUp = false;
    await eventually(async () => {
      await page.clock.runFor(3000);
      return page.locator('#status').textContent();
    }).toBe('Offline');
    const notice = await page.getByText('not answering').boundingBox();
    expect([notice.y > 0, notice.y + notice.height <= 800]).toEqual([true, true]);
    expect(await page.locator('main :is(button, input):enabled').count()).toBe(0);
    network.isUp = true;
    await page.clock.runFor(1000);
    await shows('#status', 'Live');

    await page.locator('#tabs').getByText('Rooms').tap();
    await page.getByRole('button', { name: 'last week' }).tap();
    await shows('#variables', /☁ best.*77/);
    await page.reload();
    await shows('#variables', /☁ best.*77/);
    await page.locator('#clear').tap();
    await confirm('Clear room “last week”?');
    await shows('#variable-count', '0 of 128');
  });

  test('by keyboard, the focus outlasts updates, and a field owns up to a value that is not in force', async () => {
    const { url, link } = await startServe(['--memory']);
    const [, bob] = [await joinRoom(url, 'b', 'alice'), await joinRoom(url, 'b', 'bob')];
    const visitor = await joinRoom(url, 'a');
    visitor.set('☁ x', 1);
    visitor.socket.close();
    const { page, shows } = await openConsole(link);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    await shows('#player-count', '2 here');
    await shows('#rooms', 'b2 playersastored');

    await page.getByLabel('Next rooms').focus();
    await press('Tab', 'ArrowDown');
    await joinRoom(url, 'a');
    await shows('#rooms', 'a1 playerb2 players');
    expect(await focused()).toBe('a1 player');

    const delay = page.getByLabel('Delay');
    await press('Tab', 'Tab');
    await page.keyboard.type('9999999');
    await press('Enter');
    await shows('.note', '100 ms is in force. Give 0 to 600,000.');
    await press('Tab');
    expect(await delay.inputValue()).toBe('100');
    await press('Shift+Tab');
    await page.keyboard.type('20000');
    await press('Enter');
    await shows('#faults .on', 'Delay');
    // Clicked from outside, as another console would, while the field keeps the focus.
    await page.getByText('Turn faults off').dispatchEvent('click');
    await eventually(() => delay.inputValue()).toBe('100');

    await page.getByText('Tidy list').focus();
    await press('Tab', 'End', 'Enter');
    expect(await focused()).toBe('Cancel');
    await press('Tab', 'Enter');
    expect((await bob.closed).code).toBe(1006);
    await shows('#player-count', '1 gone');
    await joinRoom(url, 'b', 'bob');
    await eventually(focused).toBe('Drop bob #5');
  });
});
