import { type Browser, chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

export const chromiumPath = findProgram('chromium');

/** A headless browser that can reach nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-quic'],
  });
}
