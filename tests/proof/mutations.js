// Changes to any key or file of a project, careful and careless. Nothing here knows what a change means.
import { isMap, textOf } from './documents.js';
import { FORMATS, randomDocuments } from './random-project.js';

const ODD_VALUES = [
  ...[null, true, false, 0, 1, 2, 3, '', 'false', 'off', 'all', 'ALL', '*', 'none', 'None', 'allow', 'ask', 'deny'],
  ...[[], {}, ['*'], ['all'], { '*': 'allow' }, { '*': 'deny' }, { exclude: [] }, { bash: false }, { '*': false }],
];

/** What people write, or once wrote, in one map or another. */
const ODD_ENTRIES = Object.entries({
  kortix_version: [1, 2, 3, '2'],
  enabled: [false, 'false', 'no', 0, true],
  disable: [true, false, 'true'],
  hidden: [true],
  mode: ['subagent', 'primary', ' all ', 'Subagent'],
  kortix_cli: ['all', ['project.gitops.push']],
  kortix_permissions: [
    ['project.cr.open'],
    ['project.customize.write'],
    ['workspace.file.read'],
    ['project.sesion.read'],
  ],
  env: ['all', ['CRM_KEY']],
  secrets: ['all', ['NEW_KEY'], ['crm_key']],
  secret_env: ['NEW_KEY'],
  connectors: [['new'], ['kortix_slack'], ['CRM']],
  connectors_personal: [['crm']],
  connectors_required: [['crm']],
  repository_access: [true, false],
  workspace: ['branch', 'read', { setup: ['make'] }],
  skills: ['ALL', ['kortix-*'], { exclude: ['triage'] }, ['unwritten']],
  tools: [[' bash '], ['bsah'], { bash: false }, { bash: true, '*': false }, ['memory'], ['agent'], {}],
  subagents: ['all', ['scout']],
  permission: ['allow', 'deny', { task: 'allow' }, { skill: 'deny' }],
  permissions: [{ bash: 'deny' }],
  bsah: ['deny'],
  '/workspace/src/*': ['deny', 'allow'],
  'npm test:*': ['deny', 'allow'],
  maxSteps: [3],
  cron: ['0 9 * * *', '*/5 * * * *'],
  default_agent: ['clerk', 'scout', 'mykortix'],
  file: ['agents/lead.md', 'agents/clerk.md', 'README.md'],
  opencode: [{ config_dir: '.kortix/opencode' }, { config_dir: 'harnesses/opencode' }],
  agent: [{ lead: { permission: 'allow' } }, 'clerk'],
  sandboxes: [[{ slug: 'big', image: 'debian:13' }]],
  unheard_of: ['yes', { bash: 'allow' }],
}).flatMap(([key, values]) => values.map((value) => [key, value]));

const DAMAGE = [
  (text) => `\n${text}`,
  (text) => `\ufeff${text}`,
  (text) => `${text}# A note.\n`,
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => text.replace(/description: .*/, '$&: and more'),
  (text) => text.replace('"*"', '*'),
  (text) => text.replace(/\n---\n/, '\n'),
  (text) => text.slice(0, text.length >> 1),
  () => '',
];

/** Each value at any depth of a project's data, with the map or list that holds it. */
function slotsOf(documents) {
  const within = (holder, route) =>
    Object.keys(holder).flatMap((key) => {
      const value = holder[key];
      const slot = { holder, key, value, route: `${route}/${key}` };
      return typeof value === 'object' && value !== null ? [slot, ...within(value, slot.route)] : [slot];
    });
  return Object.entries(documents).flatMap(([path, { data }]) => (data ? within(data, path) : []));
}

/** Each makes one change in place. `donor` is another project of the same format. */
const MUTATIONS = {
  remove({ slot: { holder, key } }) {
    if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete holder[key];
  },
  borrow({ slot, donor, pick }) {
    const alike = slotsOf(donor).filter(({ key, route }) =>
      /^\d/.test(key) ? route === slot.route : key === slot.key,
    );
    if (alike.length > 0) slot.holder[slot.key] = pick(alike).value;
  },
  graft({ documents, donor, pick }) {
    const places = new Map(slotsOf(documents).map(({ holder, route }) => [route.replace(/\/[^/]*$/, ''), holder]));
    const placeOf = ({ route, key }) => places.get(route.slice(0, -key.length - 1));
    const slot = pick(slotsOf(donor).filter(placeOf));
    if (Array.isArray(slot && placeOf(slot))) placeOf(slot).push(slot.value);
    else if (slot) placeOf(slot)[slot.key] = slot.value;
  },
  turn({ documents, pick }) {
    const scales = [
      ['allow', 'ask', 'deny'],
      ['always_run', 'require_approval', 'block'],
      ['all', 'none'],
      [true, false],
    ];
    const scaleOf = ({ value }) => scales.find((scale) => scale.includes(value));
    const slot = pick(slotsOf(documents).filter(scaleOf));
    if (slot) slot.holder[slot.key] = pick(scaleOf(slot).filter((value) => value !== slot.value));
  },
  spoil({ slot, pick }) {
    slot.holder[slot.key] = structuredClone(pick(ODD_VALUES));
  },
  respell({ slot: { holder, key, value }, pick }) {
    holder[key] = pick([` ${value} `, `${value}`.toUpperCase(), `${value}`, `${value}`.slice(0, -1), [value]]);
  },
  addKey({ documents, pick }) {
    const [key, value] = pick(ODD_ENTRIES);
    const maps = slotsOf(documents).filter(({ holder }) => isMap(holder));
    const likely = maps.filter((slot) => slot.key === key || /\/agents\/[^/]+\/[^/]+$/.test(slot.route));
    const slot = pick(pick([maps, likely]));
    if (slot) slot.holder[key] = structuredClone(value);
  },
  renameKey({ slot: { holder, key, value }, pick }) {
    if (!isMap(holder)) return;
    delete holder[key];
    holder[pick([key, `${key}s`, `${key}*`, key.slice(0, -1), key.toUpperCase()])] = value;
  },
  reverse({ slot: { holder } }) {
    if (Array.isArray(holder)) holder.reverse();
  },
  deleteFile({ documents, path }) {
    delete documents[path];
  },
  takeFile({ documents, donor, pick }) {
    const path = pick(Object.keys(donor));
    documents[path] = donor[path];
  },
  moveFile({ documents, path, pick }) {
    const folder = pick([
      'agents/',
      'parts/',
      'harnesses/opencode/',
      '.kortix/opencode/',
      '.kortix/opencode/agents/',
      '',
    ]);
    const document = documents[path];
    delete documents[path];
    documents[folder + path.split('/').at(-1)] = document;
  },
  damageFile({ documents, path, pick }) {
    documents[path] = pick(DAMAGE)(textOf(path, documents[path]));
  },
  takeOtherFormat({ documents, random, pick }) {
    const other = randomDocuments(random, pick(FORMATS));
    for (const path of Object.keys(other).filter((name) => name.startsWith('kortix.'))) documents[path] = other[path];
  },
};

const LIKELY = ['remove', 'remove', 'borrow', 'graft', 'graft', 'turn', 'turn', 'addKey', 'addKey', 'addKey'];

/** A copy of a project with one change, which may come to nothing. */
export function mutated(random, original, donor) {
  const { pick } = random;
  const documents = structuredClone(original);
  const slot = pick(slotsOf(documents));
  const mutation = MUTATIONS[slot ? pick([...Object.keys(MUTATIONS), ...LIKELY]) : 'takeFile'];
  mutation({ documents, donor: structuredClone(donor), slot, path: pick(Object.keys(documents)), random, pick });
  return documents;
}
