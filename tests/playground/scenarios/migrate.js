import { assertUsable, button, field, openView, panel, shows } from '../support.js';

export default {
  async 'an older project shows its migration beside the proof, and takes it'(page) {
    await field(page, 'Project').selectOption('v1');
    await page.getByText(/^\d+ hints?$/).click();
    await button(page, 'See the migration').click();
    await shows(panel(page, 'The diff').getByRole('deletion'), /kortix_version = 1$/);
    await shows(panel(page, 'The diff').getByRole('insertion'), /prompt_file: /);
    await shows(panel(page, 'If you do not migrate').getByRole('listitem'), /^Wider/);
    await assertUsable(page);

    await button(page, 'Migrate the project').click();
    await openView(page, 'Migrate');
    await panel(page, 'Nothing to migrate').waitFor();
  },
};
