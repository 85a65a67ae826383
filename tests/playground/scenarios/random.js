// Random edits, fixes, file switches and undos. SEEDS=1,2,3 searches further, or repeats a failure.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { freshPanels, readScreen } from '../screen.js';
import { field, fromRoot, openFile, openView, panel } from '../support.js';
import { FORMAT_1, fragmentOf } from './projects.js';

const SEEDS = (process.env.SEEDS ?? '1,2,3').split(',').map(Number);
const STEPS = 40;
/** Tall enough for the editor to draw every line. */
const TALL = { width: 1360, height: 1300 };

const example = (path) => readFileSync(fromRoot(`web-demo/examples/v2/${path}`), 'utf8');
/** CRLF, both kinds of line end, and LF. */
const OPENED = {
  'kortix.yaml': example('kortix.yaml').replace('gitops.push', 'gitops.psuh').replaceAll('\n', '\r\n'),
  'agents/developer.md': example('agents/developer.md').replaceAll('allow\n', 'allow\r\n'),
  'agents/releaser.md': example('agents/releaser.md').replace('mode:', 'mdoe:'),
  'skills/changelog/SKILL.md': example('skills/changelog/SKILL.md'),
};
const EDITED = Object.keys(OPENED).slice(0, 3);
const INPUTS = ['npm test', 'npm test && npm publish', 'git diff\nrm -r .'];

/** Each gives a new line for an old one. */
const SLIPS = [
  (line) => line.replace(/allow|deny|ask/, (action) => ({ allow: 'deny', deny: 'ask', ask: 'allow' })[action]),
  (line) => line.replace(/(\w)(\w)(\w\W*)$/, '$2$1$3'),
  (line) => line.replace(/(\w)(\w)(\w\w)/, '$1$3$2'),
  (line) => line.replace(/\]$|$/, (end) => (end ? '' : ' [')),
  (line) => `${line}\n${line.replace(/read|test/, 'write')}`,
  (line) => `# 🦊 ${line}`,
];

function seeded(seed) {
  let state = seed * 7919;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return { below, oneOf: (list) => list[below(list.length)] };
}

async function press(page, ...keys) {
  await page.locator('.cm-content').focus();
  for (const key of keys) await page.keyboard.press(key);
}

/** Each acts on the screen as it was last read, and says what it did. */
function stepsOn(page, { below, oneOf }) {
  async function selectLine(lines, index = below(lines.length)) {
    // The editor takes its selection from the page's, as it does after a drag.
    await page
      .locator('.cm-line')
      .nth(index)
      .evaluate(async (line) => {
        line.parentElement.focus();
        getSelection().selectAllChildren(line);
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      });
    return lines[index];
  }
  const steps = {
    async retype({ panels }) {
      const line = oneOf(SLIPS)(await selectLine(panels.lines));
      await page.keyboard.insertText(line);
      return line;
    },
    /** Breaks the very line that an answer rests on. */
    async spoil({ panels: { lines, deciding } }) {
      const index = deciding > 0 ? deciding - 1 : lines.findIndex((line) => /: (allow|deny|\[)/.test(line));
      if (index < 0) return 'nothing';
      const line = (await selectLine(lines, index)).replace(/allow|deny|ask|\]/, 'dney');
      await page.keyboard.insertText(line);
      return line;
    },
    async cut({ panels }) {
      const line = await selectLine(panels.lines);
      await press(page, 'Backspace', 'Backspace');
      return line;
    },
    async replaceAll() {
      await press(page, 'ControlOrMeta+a', '#');
    },
    async fix() {
      await openView(page, 'Edit');
      await readScreen(page);
      const fixes = await panel(page, 'Problems').locator('.row > button:visible').all();
      if (fixes.length === 0) return 'none on offer';
      const fix = oneOf(fixes);
      const title = await fix.textContent();
      await fix.press('Enter');
      return title;
    },
    async switchFile({ choices }) {
      const file = oneOf(EDITED);
      await (choices.view === 'edit' ? openFile(page, file) : field(page, 'File').selectOption(file));
      return file;
    },
    switchView: ({ choices }) => openView(page, choices.view === 'edit' ? 'Review' : 'Edit'),
    async call({ agent }) {
      if (agent !== undefined) await field(page, 'Input').fill(oneOf(INPUTS));
    },
    undo: () => press(page, 'ControlOrMeta+z'),
    redo: () => press(page, 'ControlOrMeta+Shift+z'),
  };
  // Shuffled, not drawn, so that every seed has each step. Undo is common, so that the files are often whole again.
  const deck = [
    ...Object.keys(steps),
    'retype',
    'retype',
    'spoil',
    'fix',
    'switchFile',
    'undo',
    'undo',
    'undo',
    'undo',
  ];
  let hand = [];
  return async (screen) => {
    if (hand.length === 0) hand = [...deck];
    const [name] = hand.splice(below(hand.length), 1);
    return `${name} ${(await steps[name](screen)) ?? ''}`;
  };
}

async function wander(page, seed) {
  const choices = { input: INPUTS[0], merger: 'a manager' };
  await page.setViewportSize(TALL);
  await page.goto(page.url() + fragmentOf({ ...FORMAT_1, base: OPENED, edited: {}, deleted: [], choices }));
  await page.locator('.cm-line', { hasText: 'psuh' }).waitFor();

  const log = [];
  async function checked() {
    const screen = await readScreen(page);
    try {
      assert.deepEqual(screen.panels, freshPanels(screen));
    } catch (cause) {
      throw new Error(`After these steps:\n${log.join('\n')}`, { cause });
    }
    return screen;
  }

  const step = stepsOn(page, seeded(seed));
  let screen = await checked();
  const seen = new Set();
  while (log.length < STEPS) {
    log.push(await step(screen));
    screen = await checked();
    seen.add(JSON.stringify(screen.files));
  }
  assert.ok(seen.size > STEPS / 5, 'the steps changed the files');

  await openView(page, 'Edit');
  for (const file of Object.keys(OPENED)) {
    await openFile(page, file);
    // Undoing with nothing left to undo does nothing, and no step needs more than two.
    await page.locator('.cm-content').evaluate((content, times) => {
      const undo = { inputType: 'historyUndo', bubbles: true, cancelable: true };
      for (let count = 0; count < times; count += 1) content.dispatchEvent(new InputEvent('beforeinput', undo));
    }, 2 * STEPS);
    log.push(`undo all of ${file}`);
    assert.equal((await checked()).files[file], OPENED[file], log.join('\n'));
  }
}

export default Object.fromEntries(
  SEEDS.map((seed) => [
    `the screen always equals a fresh answer, and undo restores every byte (seed ${seed})`,
    (page) => wander(page, seed),
  ]),
);
