import { chromium } from 'playwright-core';
import { chromiumPath, DISABLE_FEATURES } from '../support/browser.ts';
import { serveFiles } from '../support/serve-files.ts';

/** Any name but localhost makes a plain http page an insecure context, as on a teacher's computer. */
const HOST = 'classroom.test';

/** Opens a page in a browser that can reach nothing but loopback. */
export async function openInClassroom(files: Record<string, string>) {
  const site = await serveFiles(files);
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: [
      `--host-resolver-rules=MAP ${HOST} 127.0.0.1, MAP * ~NOTFOUND`,
      '--disable-quic',
      DISABLE_FEATURES,
    ],
  });
  const page = await browser.newPage();
  const errors: Error[] = [];
  const fetched: string[] = [];
  page.on('pageerror', (error) => errors.push(error));
  page.on('request', (request) => fetched.push(request.url()));
  await page.goto(`http://${HOST}:${site.port}/`);
  return {
    page,
    errors,
    fetched,
    /** A loopback address, as the page knows it. */
    rename: (url: string) => url.replace('127.0.0.1', HOST),
    close: () => browser.close().finally(site.close),
  };
}
