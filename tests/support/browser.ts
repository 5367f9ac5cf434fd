import { type Browser, chromium } from 'playwright-core';
import { findProgram } from './programs.ts';

export const chromiumPath = findProgram('chromium');

/** Chromium loads its address bar's menus for each new page, which costs more than most tests do. */
const ADDRESS_BAR = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'];
/** Our list replaces Playwright's, so it repeats those that change how a page loads, or that call other hosts. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];

export const DISABLE_FEATURES = `--disable-features=${[...ADDRESS_BAR, ...OFF_IN_PLAYWRIGHT]}`;

/** A headless browser that can reach nothing but loopback. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-quic', DISABLE_FEATURES],
  });
}
