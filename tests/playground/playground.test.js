// The site is built once and one browser is started. Each scenario gets a page with storage of its own.
// Every file in `scenarios/` is run. To run some alone, set SCENARIO to a pattern for their names.
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import { fromRoot, openSite } from './support.js';

const wanted = new RegExp(process.env.SCENARIO ?? '');

test('the playground', needsChromium, async (t) => {
  const { visit } = await openSite(t, { root: fromRoot('web-demo') });
  for (const file of readdirSync(fromRoot('tests/playground/scenarios'))) {
    const { default: scenarios } = await import(`./scenarios/${file}`);
    for (const [name, run] of Object.entries(scenarios).filter(([name]) => wanted.test(`${file} ${name}`))) {
      await t.test(name, async (t) => run(await visit(t), { t, visit }));
    }
  }
});
