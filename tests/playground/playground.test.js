// The site is built once and one browser is started. Each scenario gets a page with storage of its own.
import { test } from 'node:test';
import { needsChromium } from '../support/chromium.js';
import access from './scenarios/access.js';
import actions from './scenarios/actions.js';
import edit from './scenarios/edit.js';
import messages from './scenarios/messages.js';
import projects from './scenarios/projects.js';
import review from './scenarios/review.js';
import site from './scenarios/site.js';
import { fromRoot, openSite } from './support.js';

test('the playground', needsChromium, async (t) => {
  const { visit } = await openSite(t, { root: fromRoot('web-demo') });
  for (const [name, run] of Object.entries({
    ...edit,
    ...access,
    ...review,
    ...messages,
    ...actions,
    ...projects,
    ...site,
  })) {
    await t.test(name, async (t) => run(await visit(t), { t, visit }));
  }
});
