// What the playground shows, and what it should show, in one shape.
import { openProject, review } from 'agent-remit';

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const plain = (message) => message.replace(/`([^`]+)`/g, '$1');
const doubted = (word, certain) => (certain || word === 'Unknown' ? word : `${word}?`);

/** The stored project, and what each panel on screen says. It waits for the report, which follows a keystroke. */
export async function readScreen(page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  const { stored, ...shown } = await page.evaluate(() => {
    dispatchEvent(new Event('pagehide'));
    const all = (scope, selector) => (scope ? [...scope.querySelectorAll(selector)] : []);
    const texts = (scope, selector) => all(scope, selector).map(({ textContent }) => textContent);
    const panel = (title) => all(document, 'section').find((it) => it.querySelector('h3')?.textContent === title);
    const [problems, trial] = [panel('Problems'), panel('Try a tool call')];
    const changes = panel('What changes');
    return {
      stored: localStorage.getItem(`remit.project.${document.querySelector('[aria-label=Project]').value}`),
      file: document.querySelector('.cm-content').ariaLabel.replace('Text of ', ''),
      agent: trial?.querySelector('select').value,
      panels: {
        lines: texts(document, '.cm-line'),
        valid: texts(problems, '[role=status] .mark'),
        problems: texts(problems, '.problems > li > div > p:first-child').sort(),
        verdict: texts(trial, '.outcome > .mark, .checks > li > .mark'),
        deciding: all(document, '.cm-line').findIndex((line) => line.matches('.deciding-rule')) + 1,
        holds: texts(panel('What this agent can do'), '.permissions li:has(.good) code').sort(),
        review: texts(changes, '[role=status] .mark'),
        changes: all(changes, '.changes > li')
          .map((change) => texts(change, ':scope > .mark, p:first-child').join(' '))
          .sort(),
        merge: texts(panel('May it be merged?'), '.outcome > .mark'),
      },
    };
  });
  const { base, edited, deleted, choices } = JSON.parse(stored);
  const files = { ...base, ...edited };
  for (const path of deleted) delete files[path];
  return { ...shown, base, files, choices, isEdited: Object.keys(edited).length + deleted.length > 0 };
}

/** The panels as they should be, from projects that are opened afresh and have seen no edit. */
export function freshPanels(screen) {
  const [base, head] = [openProject(screen.base), openProject(screen.files)];
  const nothing = { valid: [], problems: [], verdict: [], deciding: 0, holds: [], review: [], changes: [], merge: [] };
  const answers = screen.choices.view === 'edit' ? editPanels(head, screen) : reviewPanels(base, head, screen);
  for (const project of [base, head]) project.dispose();
  return { ...nothing, lines: screen.files[screen.file].split(/\r?\n/), ...answers };
}

function editPanels(project, { file, agent, choices }) {
  const { valid, diagnostics } = project.validate();
  const report = {
    valid: [valid ? 'Valid' : 'Not valid'],
    problems: diagnostics.map(({ message, file, range }) => `${plain(message)} ${file}:${range.start.line}`).sort(),
  };
  if (agent === undefined && project.agents().length === 0) return report;
  const asked = project.agent(agent, { harness: choices.harness });
  const { action, certain, checks } = asked.explain(choices.tool, choices.input);
  const { standing, effective, blocked } = asked.access();
  const place = checks[0]?.location;
  return {
    ...report,
    verdict: [action, ...checks.map((check) => check.action)].map((it) => doubted(capitalised(it), certain)),
    deciding: place?.file === file ? place.range.start.line : 0,
    holds: standing === 'unknown' ? [] : effective.filter((name) => !blocked.includes(name)).sort(),
  };
}

function describe({ direction, agent = 'The project', message, file, range }) {
  return `${capitalised(direction)} ${agent}: ${plain(message)} ${range ? `${file}:${range.start.line}` : ''}`;
}

function reviewPanels(base, head, { isEdited }) {
  if (!isEdited) return {};
  const { wider, changes, merge } = review(base, head, { actor: { role: 'manager' } });
  const directions = changes.map(({ direction }) => capitalised(direction)).sort();
  const widens = directions.includes('Wider') ? 'Access widens' : 'Access may widen';
  return {
    review: [wider ? widens : 'No agent gains anything'],
    changes: changes.map(describe).sort(),
    merge: [doubted(merge.allowed ? 'Yes' : 'No', merge.certain)],
  };
}
