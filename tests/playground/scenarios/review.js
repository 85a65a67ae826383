import { assertUsable, button, field, openView, panel, retype, shows } from '../support.js';

export default {
  async 'a review says what widens and narrows, with an example, and who may merge'(page) {
    await openView(page, 'Review');
    await button(page, /looks harmless/).click();
    const changes = panel(page, 'What changes').getByRole('listitem');
    await shows(changes, /^Widersupport:.*git push.*was Deny, is now Ask/);
    await shows(changes, /^Widersupport:.*payments/);
    await shows(changes, /^Narrowerreporter:.*project\.usage\.read/);

    await shows(panel(page, 'Edited lines').getByRole('insertion'), /^23\+ +"git push --force\*": deny$/);
    await shows(panel(page, 'Edited lines').getByRole('deletion'), /^42− +- project\.usage\.read$/);

    const merge = panel(page, 'May it be merged?').getByRole('status');
    await shows(merge, /^No.*agent_scope_insufficient/);
    await assertUsable(page);
    await field(page, 'Merged by').selectOption('a manager');
    await shows(merge, /^Yes/);

    await button(page, 'Compare with this from now on').click();
    await panel(page, 'No edits yet').waitFor();
    await retype(page, '# A support desk', '# Only a comment');
    await shows(panel(page, 'What changes'), 'No agent gains anything');
  },
};
