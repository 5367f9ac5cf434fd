/** How TurboWarp's packager writes the cloud's address into a page: as one URL or as a list. */
const CLOUD_ADDRESS = /(?<=new Scaffolding\.Cloud\.WebSocketProvider\()(?:"[^"]{0,200}"|\[[^\]]{0,200}\])/g;
const LONGEST_MATCH = 256;
const OWN_ADDRESS = 'location.origin.replace(/^http/, "ws")';

/**
 * Makes a packaged game use the cloud of whichever address it was loaded from, since a teacher's address is not
 * known when the game is packaged. Takes and gives latin1, so that every other byte stays as it is.
 */
export async function* repointGame(page: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let held = '';
  for await (const chunk of page) {
    const text = (held + chunk).replace(CLOUD_ADDRESS, OWN_ADDRESS);
    held = text.slice(-LONGEST_MATCH);
    yield Buffer.from(text.slice(0, -LONGEST_MATCH), 'latin1');
  }
  yield Buffer.from(held, 'latin1');
}
