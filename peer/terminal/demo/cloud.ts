export const DEFAULT_PORT = 9080;

export interface Cloud {
  readonly url: string;
  close(): Promise<void>;
}

/** The demo is handed this, because peers never import the server. */
export type StartCloud = (options: { port: number }) => Promise<Cloud>;

/** The default port makes the command for a second terminal short, but any port will do. */
export function startOnAnyPort(startCloud: StartCloud): Promise<Cloud> {
  return startCloud({ port: DEFAULT_PORT }).catch(() => startCloud({ port: 0 }));
}
