import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const MISSING =
  'Chromium was not found. Install it (Debian: apt-get install chromium; macOS: brew install chromium), ' +
  'or set REMIT_CHROMIUM to the path of a Chromium or Chrome executable.';

const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = process.env.REMIT_CHROMIUM || onPath.find((path) => existsSync(path));
if (!executablePath && process.env.CI) throw new Error(MISSING);

/** Options for a test or suite that needs the browser. */
export const needsChromium = { skip: executablePath ? false : MISSING };

export function launchChromium() {
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
