import { DEFAULT_URL } from '../../client/address.ts';

export interface Cloud {
  readonly url: string;
  close(): Promise<void>;
}

/** The demo is handed this, because peers never import the server. */
export type StartCloud = (options: { port: number }) => Promise<Cloud>;

/** The default port makes the command for a second terminal short, but any port will do. */
export function startOnAnyPort(startCloud: StartCloud): Promise<Cloud> {
  return startCloud({ port: Number(new URL(DEFAULT_URL).port) }).catch(() => startCloud({ port: 0 }));
}
