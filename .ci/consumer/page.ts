import { createPeer } from 'cloudpost';
import { sharedClock } from 'cloudpost/games';

const peer = createPeer({ name: 'alice' });
peer.on('message', ({ from }) => {
  document.title = `${from.name} at ${sharedClock(peer).now()}`;
});
