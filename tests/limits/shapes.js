// Projects that are as awkward as a file of `size` bytes can make them. Each has an agent named `a`.

const HEAD = 'kortix_version: 2\ndefault_agent: a\n';
const AGENT = 'agents:\n  a: {}\n';
const V3 = 'kortix_version: 3\ndefault_agent: a\nagents:\n  a:\n    prompt: x\n';

/** Distinct pieces, as many as fit in `size` bytes with room for a frame around them. */
function fill(size, piece) {
  const pieces = [];
  for (let used = 256; ; ) {
    const next = piece(pieces.length.toString(36));
    used += Buffer.byteLength(next);
    if (used > size) return pieces.join('');
    pieces.push(next);
  }
}

export const manifest = (text) => ({ 'kortix.yaml': text, 'agents/a.md': 'You help.\n' });
export const agentFile = (text) => ({ 'kortix.yaml': HEAD + AGENT, 'agents/a.md': text });
export const frontmatter = (text) => agentFile(`---\n${text}\n---\nYou help.\n`);
const section = (text) => manifest(`${HEAD}${AGENT}${text}\n`);
const grant = (text, more = '') => manifest(`${HEAD}agents:\n  a:\n    ${text}\n${more}`);
const connector = (id) => `- {slug: c${id}, provider: mcp, url: "https://example.com"}\n`;
const trigger = (id, agent) => `- {slug: t${id}, type: cron, cron: 0 0 3 * * *, prompt: x, agent: ${agent}}\n`;
const manyFiles = (size, entry) =>
  Object.fromEntries(Array.from({ length: size / 128 }, (_, n) => entry(n.toString(36))));

export const SHAPES = {
  'one long scalar of wide characters': (size) => section(`project: {description: ${fill(size, () => 'é😀 ')}}`),
  'one long name': (size) => grant(`kortix_permissions: [${fill(size, () => 'project.')}]`),
  'blank lines and comments': (size) => section(fill(size, () => '\n# c\n')),
  'unclosed quotes and stray tabs': (size) => section(fill(size, (id) => `\tk${id}: "x\n`)),
  'one key, repeated': (size) => section(fill(size, () => 'env: {}\n')),
  'unknown keys': (size) => section(fill(size, (id) => `agent_${id}: 1\n`)),
  'anchors and aliases': (size) => section(`evals:\n${fill(size, (id) => `- [&a${id} x, *a${id}]\n`)}`),
  'deep lists, side by side': (size) =>
    section(`evals:\n${fill(size, () => `- ${'['.repeat(99)}${']'.repeat(99)}\n`)}`),
  'agents without files': (size) => section(fill(size, (id) => `  agent-number-${id}: {}\n`)),
  'agents on one line': (size) => manifest(`${HEAD}agents: {a: {}${fill(size, (id) => `, b${id}: {skills: [é]}`)}}`),
  'agents with misplaced fields': (size) => section(fill(size, (id) => `  b${id}: {model: m, kortix_cli: all}\n`)),
  'agents that start each other': (size) =>
    manifest(V3 + fill(size, (id) => `  b${id}: {prompt: x, subagents: all, kortix_permissions: all}\n`)),
  'agents with rules': (size) =>
    manifest(V3 + fill(size, (id) => `  b${id}: {prompt: x, permission: {bash: {"*${id}*": deny}}}\n`)),
  'misspelt permissions on one line': (size) =>
    grant(`kortix_permissions: [${fill(size, (id) => `project.sesion.rea${id}, `)}]`),
  'one permission, repeated': (size) => grant(`kortix_permissions:\n${fill(size, () => '    - project.cr.open\n')}`),
  'undeclared secrets': (size) => grant(`secrets: [${fill(size, (id) => `SECRET_KEY_${id.toUpperCase()}, `)}]`),
  'declared secrets, all granted': (size) => {
    const names = fill(size / 2, (id) => `KEY_${id.toUpperCase()}, `);
    return grant(`secrets: [${names}]`, `env: {required: [${names}]}`);
  },
  'connectors, all granted': (size) => {
    const [names, declared] = [fill(size / 16, (id) => `c${id}, `), fill(size * 0.8, connector)];
    return grant(`connectors: [${names}]\n    connectors_required: [${names}]`, `connectors:\n${declared}`);
  },
  'connectors, and agents that hold them all': (size) =>
    section(`${fill(size / 2, (id) => `  b${id}: {connectors: all}\n`)}connectors:\n${fill(size / 2, connector)}`),
  'connector rules': (size) => {
    const rules = fill(size, (id) => `- {match: "c0.*${id}*", action: block}\n`);
    return grant('connectors: all', `connectors:\n${connector(0)}policies:\n${rules}`);
  },
  'triggers, each with its agent': (size) =>
    section(`${fill(size / 6, (id) => `  b${id}: {}\n`)}triggers:\n${fill(size * 0.8, (id) => trigger(id, `b${id}`))}`),
  'imports that match nothing': (size) => section(`imports: [${fill(size, (id) => `folder/${id}.yaml, `)}]`),
  'one import, repeated': (size) => ({
    ...section(`imports: [${fill(size, () => 'more, ')}]`),
    ...manyFiles(size, (id) => [`more/${id}.txt`, null]),
    'more/one.yaml': '',
  }),
  'shell rules': (size) => frontmatter(`permission:\n  bash:\n${fill(size, (id) => `    "git ${id} *": deny\n`)}`),
  'shell rules that all overlap': (size) =>
    frontmatter(`permission:\n  bash:\n${fill(size, (id) => `    "*${id}*": ${id.endsWith('0') ? 'deny' : 'ask'}\n`)}`),
  'rules without wildcards': (size) => {
    const rules = fill(size / 2, (id) => `    "git ${id}": deny\n    "git ${id} *": ask\n`);
    return frontmatter(`permission:\n  bash:\n${rules}  edit:\n${rules}`);
  },
  'path rules under any folder': (size) =>
    frontmatter(
      `permission:\n  edit:\n    "*": ask\n${fill(size, (id) => `    "**/${id}": deny\n    "*${id}": deny\n`)}`,
    ),
  'broken skills, and grants of others': (size) => {
    const [names, registered] = [(id) => `other${id}, `, (id) => `  s${id}: skills/s\n`].map((piece) =>
      fill(size / 2, piece),
    );
    return manifest(`${V3}    permission: {bash: ask}\n    skills: [${names}]\nskills:\n${registered}`);
  },
  'agents with rules, and skills that they all hold': (size) => {
    const agents = fill(size / 2, (id) => `  b${id}: {prompt: x, skills: all, permission: {bash: ask}}\n`);
    return manifest(`${V3}${agents}skills:\n${fill(size / 2, (id) => `  s${id}: skills/s\n`)}`);
  },
  'agents with rules, and rules of the project': (size) => {
    const patterns = fill(size / 4, (id) => `"git ${id}": "deny",`);
    const keys = Array.from({ length: 990 }, (_, n) => `"tool${n}": "deny"`);
    const settings = `{"permission": {"bash": {${patterns}}, "task": {"*": "allow", ${patterns}}, ${keys}}}`;
    return { ...SHAPES['agents with files'](size), '.kortix/opencode/opencode.jsonc': settings };
  },
  'agents that share a file of rules': (size) => ({
    ...SHAPES['shell rules'](size),
    'kortix.yaml': HEAD + AGENT + fill(size, (id) => `  b${id}: {file: agents/a.md}\n`),
  }),
  'agents that share a list of subagents': (size) => ({
    ...SHAPES['agents that share a file of rules'](size),
    'agents/a.md': `---\npermission:\n  task:\n${fill(size, (id) => `    b${id}: allow\n`)}---\n`,
  }),
  'tool keys': (size) => frontmatter(`permission:\n${fill(size, (id) => `  "tool_${id}*": deny\n`)}`),
  'a pattern of stars': (size) => frontmatter(`permission:\n  bash:\n    ? "${fill(size, () => '*a?')}"\n    : deny`),
  'a tools map': (size) => frontmatter(`tools:\n${fill(size, (id) => `  tool_${id}: false\n`)}`),
  'frontmatter that never closes': (size) => agentFile(`---\n${fill(size, (id) => `field${id}: x\n`)}`),
  'TOML tables': (size) => ({
    'kortix.toml': `kortix_version = 1\n[[agents]]\nname = "a"\n${fill(size, (id) => `[[agents]]\nname = "B ${id}"\n`)}`,
  }),
  'TOML errors': (size) => ({ 'kortix.toml': fill(size, () => 'a = = "\n') }),
  'JSONC rules': (size) => ({
    ...section(''),
    '.kortix/opencode/opencode.jsonc': `{"permission": {"bash": {${fill(size, (id) => `"git ${id}": "deny",`)}}}}`,
  }),
  'a Dockerfile': (size) => ({
    ...section('sandbox: {templates: [{slug: s, dockerfile: Dockerfile}]}'),
    Dockerfile: `FROM debian\n${fill(size, (id) => `COPY folder/${id} \\\n /app\n`)}`,
  }),
  'skill files': (size) => ({
    ...grant('skills: all'),
    ...manyFiles(size, (id) => [`skills/s${id}/SKILL.md`, `---\nname: t${id}\n---\n`]),
  }),
  'agents with files': (size) => {
    const files = manyFiles(size, (id) => [`agents/b${id}.md`, '---\npermission: {edit: ask}\n---\nYou help.\n']);
    const names = Object.keys(files).map((path) => path.slice('agents/'.length, -'.md'.length));
    return { ...section(names.map((name) => `  ${name}: {}\n`).join('')), ...files };
  },
};
