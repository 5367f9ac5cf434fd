// How the server and the pages that play projects meet, since neither imports the other.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Handler } from './reply.ts';

/** A program that has a cloud of its own, and puts its pages on that cloud's port. */
export interface CloudHost {
  handleRequest(request: IncomingMessage, response: ServerResponse): void;
  /** Says whether it took the socket. The cloud gets the others. */
  handleUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean;
  handleWrite(user: string, variable: string, value: string): void;
  handleRefusal(user: string, kind: string, reason: string): void;
  close(): void;
}

export interface CloudControls {
  readonly maxVariables: number;
  readonly faults: { loss: number; delayMs: number };
  setFaults(faults: { loss?: number; delayMs?: number }): void;
  /** Deletes every variable. */
  empty(): void;
}

/** Starts a cloud that behaves as Scratch's, in memory and on loopback. */
export type EmbedCloud = (
  port: number,
  createHost: (cloud: CloudControls) => CloudHost,
) => Promise<{ url: string; close(): Promise<void> }>;

export interface HostedProject {
  /** Where it is on this machine. */
  file: string;
  /** Where a browser gets its bytes. */
  url: string;
  room: string;
}

/** Plays `.sb3` files in a browser, for `serve --static`. */
export interface ProjectPlayer {
  /** Throws the cause if the file is no project. */
  check(file: string): void;
  sendPage(project: HostedProject, response: ServerResponse): Promise<true>;
  /** Answers for the scripts and styles of those pages. */
  handleRequest: Handler;
}
