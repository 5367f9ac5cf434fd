import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { Cloud, type CloudOptions, type Faults } from './core/cloud.ts';

export type { Faults };

export interface CloudServerOptions extends CloudOptions {
  port?: number;
  host?: string;
}

export interface CloudServer extends AsyncDisposable {
  readonly url: string;
  setFaults(faults: Faults): void;
  close(): Promise<void>;
}

export async function startCloudServer({
  port = 9080,
  host = '127.0.0.1',
  ...options
}: CloudServerOptions = {}): Promise<CloudServer> {
  const cloud = new Cloud(options);
  const server = new WebSocketServer({ port, host, maxPayload: cloud.settings.maxFrameBytes });
  let timer: NodeJS.Timeout | undefined;
  const arm = () => {
    clearTimeout(timer);
    if (cloud.nextDeadlineMs() === Infinity) return;
    timer = setTimeout(
      () => {
        cloud.handleTime(performance.now());
        arm();
      },
      Math.max(1, cloud.nextDeadlineMs() - performance.now()),
    ).unref();
  };
  server.on('connection', (socket, request) => {
    const connection = cloud.connect(
      {
        send: (text) => socket.send(text),
        close: (code, reason) =>
          code === 1006
            ? socket.terminate()
            : socket.close(code, reason.replace(/[^ -~]/g, '?').slice(0, 123)),
        stall: () => socket.pause(),
      },
      performance.now(),
      request.headers,
    );
    socket.on('message', (data) => {
      cloud.handleText(connection, data.toString(), performance.now());
      arm();
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', () => cloud.handleClose(connection, performance.now()));
  });
  await once(server, 'listening');
  const close = async () => {
    clearTimeout(timer);
    for (const socket of server.clients) socket.terminate();
    await new Promise((resolve) => server.close(resolve));
  };
  return {
    url: `ws://${host}:${(server.address() as AddressInfo).port}`,
    setFaults: (faults) => cloud.setFaults(faults),
    close,
    [Symbol.asyncDispose]: close,
  };
}
