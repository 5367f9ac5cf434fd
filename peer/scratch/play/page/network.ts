import { OWN_CLOUD } from './cloud-link.ts';

/**
 * Leads every socket of this window to the cloud that served it, since an extension has an address of its own in mind.
 * Returns a switch that cuts them all.
 */
export function takeOverSockets(): (isOffline: boolean) => void {
  const sockets = new Set<WebSocket>();
  let isCut = false;
  window.WebSocket = class extends WebSocket {
    constructor() {
      super(OWN_CLOUD);
      sockets.add(this);
      this.addEventListener('close', () => sockets.delete(this));
      if (isCut) this.close();
    }
  };
  return (isOffline) => {
    isCut = isOffline;
    if (isCut) for (const socket of sockets) socket.close();
  };
}
