import assert from 'node:assert/strict';
import { assertUsable, button, field, openView, panel, retype, shows } from '../support.js';

const tick = (page, name) => page.getByRole('checkbox', { name });
const lines = async (page, hasText) => {
  await shows(page.locator('.cm-line'), 'agents');
  return page.locator('.cm-line', { hasText }).allTextContents();
};

export default {
  async 'a ceiling narrows an agent, and calls are judged piece by piece'(page) {
    await openView(page, 'Access');
    await field(page, 'Ceiling').selectOption('member');
    await shows(panel(page, 'What this agent can do').getByRole('listitem'), 'Lacksproject.gitops.pushabove ceiling');

    const trial = panel(page, 'Try a call');
    await field(page, 'Input').fill('git status; rm -r help');
    await shows(trial.getByRole('listitem'), /^Askrm -r help/);
    await shows(trial.getByRole('listitem'), /^Allowgit status/);
    await assertUsable(page);

    await field(page, 'OpenCode').check();
    await shows(trial.getByRole('status'), 'Ask');
    await page.getByRole('radio', { name: 'Connector' }).check();
    await field(page, 'Its tool').fill('tickets.delete');
    await shows(trial.getByRole('status'), 'Deny');
    await field(page, 'Arguments, as JSON').fill('{');
    await shows(trial.getByRole('alert'), 'JSON');
  },

  async 'a tick edits the manifest, and the picture of reach follows'(page) {
    await openView(page, 'Access');
    const picture = (name) => page.getByRole('img', { name }).waitFor();
    await picture(/support reaches billing with a person behind it/);
    await tick(page, 'project.session.start for support').uncheck();
    await picture('No agent reaches another');

    await tick(page, 'Show unused').check();
    await tick(page, 'project.trigger.create for billing').check();
    await picture(/billing reaches support by itself/);
    await button(panel(page, 'Grants'), /kortix\.yaml/).click();
    assert.deepEqual(await lines(page, /session\.start|review\.submit|trigger\.create/), [
      '      - project.review.submit',
      '      - project.trigger.create',
    ]);
  },

  async 'taking a tick away respects other spellings, and spells out `all`'(page) {
    await field(page, 'Project').selectOption('current');
    await retype(page, 'connectors: [wiki]', 'connectors: all # both');
    await openView(page, 'Access');
    await tick(page, 'project.session.start for analyst').uncheck();
    await tick(page, 'warehouse for publisher').uncheck();
    assert.ok(await tick(page, 'wiki for publisher').isChecked());
    await openView(page, 'Edit');
    assert.deepEqual(await lines(page, /session\.start|artifact\.write/), ['      - workspace.artifact.write']);
    assert.deepEqual(await lines(page, /# both|^ +- (wiki|warehouse)$/), ['    connectors: # both', '      - wiki']);
  },

  async 'unticking and ticking a permission of `all` leaves nothing to review'(page) {
    await field(page, 'Project').selectOption('v2');
    await openView(page, 'Edit');
    const manifest = ['kortix_version: 2', 'default_agent: a', 'agents:', '  a:', '    kortix_permissions: all'];
    await page.locator('.cm-content').press('ControlOrMeta+a');
    await page.keyboard.insertText(manifest.join('\n'));
    assert.deepEqual(await lines(page, /./), manifest);
    await openView(page, 'Review');
    await button(page, 'Compare with this from now on').click();
    await openView(page, 'Access');
    await tick(page, 'project.trigger.fire for a').uncheck();
    await openView(page, 'Review');
    const changes = await panel(page, 'What changes').textContent();
    assert.deepEqual(changes.match(/project\.\w+\.\w+/g), ['project.trigger.fire']);
    await openView(page, 'Access');
    await tick(page, 'Show unused').check();
    await tick(page, 'project.trigger.fire for a').check();
    await openView(page, 'Edit');
    assert.deepEqual(await lines(page, /kortix_permissions|project\./), ['    kortix_permissions: all']);
  },

  async 'an alias is ticked as what it stands for, and version 1 is read-only'(page) {
    await retype(page, 'connectors: [helpdesk]', 'connectors: [slack, helpdesk] # both');
    await openView(page, 'Access');
    assert.ok(await tick(page, 'kortix_slack for support').isChecked());
    await tick(page, 'kortix_slack for support').uncheck();
    await openView(page, 'Edit');
    assert.deepEqual(await lines(page, '# both'), ['    connectors: [helpdesk] # both']);

    await field(page, 'Project').selectOption('v1');
    await openView(page, 'Access');
    assert.ok(await tick(page, 'monitoring for triage').isDisabled());
  },
};
