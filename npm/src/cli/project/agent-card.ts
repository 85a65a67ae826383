// What `remit agents show` prints.
import {
  type Access,
  type Action,
  type AgentSummary,
  type Granted,
  type ModelChoice,
  permissions,
  type Toolbox,
} from '../../index.js';
import { doubt, inColourOf, notesText } from './answers.js';
import { bold, count, labelled, paragraphs, type Row, section, type Text } from './terminal.js';

export interface AgentCard extends Access {
  name: string;
  /** An ungoverned project declares no agents, and a broken manifest may hide this one. */
  summary?: AgentSummary;
  toolbox: Toolbox;
  model: ModelChoice;
}

const ACTIONS: Action[] = ['allow', 'ask', 'deny', 'unknown'];

export function agentCardText(card: AgentCard): Text[] {
  const { name, summary, toolbox, model } = card;
  const marks = summary ? marksOf(summary) : [];
  const title = [bold(name), marks.length > 0 ? ` (${marks.join(', ')})` : ''];
  if (card.standing === 'unknown') return paragraphs([[[title, ': ', inColourOf('unknown')]], notesText(card)]);
  const about: Row[] = [
    ['instructions', toolbox.instructions],
    ['declared model', model.declared ? [model.declared] : []],
    ['runs on', model.model ? [`${model.model} (${model.origin})`] : []],
    ['codemode', toolbox.codemode ? [toolbox.codemode] : []],
    ['runs in a shell', card.shellCommands],
  ];
  return paragraphs([
    [title, ...(summary?.description ? [summary.description.trim().replace(/\s+/g, ' ')] : [])],
    rowsSection(['Kortix permissions', doubt(card)], permissionRows(card)),
    rowsSection('Grants', grantRows(card)),
    rowsSection([`Tools on ${toolbox.harness}`, doubt(toolbox)], toolRows(toolbox)),
    rowsSection('Skills', byAction(toolbox.skills)),
    rowsSection('Subagents', byAction(toolbox.subagents)),
    rowsSection('Session', about),
    notesText(card, toolbox, ...(model.model ? [model] : [])),
  ]);
}

export function marksOf({ isDefault, mode, enabled, stopped, isProgram, isBuiltIn }: AgentSummary): string[] {
  const marks = [
    isDefault && 'default',
    mode !== 'primary' && mode && `mode: ${mode}`,
    isProgram && 'program',
    isBuiltIn && 'built in',
    enabled ? stopped && 'does not run' : 'disabled',
  ];
  return marks.filter((mark) => typeof mark === 'string');
}

function rowsSection(title: Text, rows: Row[]): Text[] {
  return section(title, labelled(rows));
}

function permissionRows({ declared, ceiling, humanOnly, effective, blocked }: Access): Row[] {
  const withheld = declared === 'all' ? [] : declared.filter((name) => !effective.includes(name));
  return [
    ['declared', namesIn(declared)],
    ['ceiling', [count(ceiling.length, 'permission')]],
    ['human-only', humanOnly],
    ['effective', [count(effective.length, 'permission')]],
    ...byArea(effective),
    ['declared, not held', withheld],
    ['refused: no repository', blocked],
  ];
}

function byArea(names: string[]): Row[] {
  const held = permissions('current').filter(({ name }) => names.includes(name));
  const areas = new Set(held.map(({ area }) => area));
  return [...areas].map((area) => [`  ${area}`, held.filter((other) => other.area === area).map(({ name }) => name)]);
}

function grantRows(access: Access): Row[] {
  const kinds = ['connectors', 'secrets', 'apps', 'tools', 'skills', 'subagents', 'commands', 'extensions'] as const;
  return [
    ['repository', [access.repositoryAccess ? 'on' : 'off']],
    ...kinds.map((kind): Row => [kind, access[kind] ? namesIn(access[kind]) : []]),
    ['policy sets', access.policySets.map(({ connector, set }) => `${connector}=${set}`)],
  ];
}

export function namesIn(granted: Granted): string[] {
  if (granted === 'all') return ['all'];
  // In a list, `all` and `none` are only names.
  if (Array.isArray(granted))
    return granted.length > 0 ? granted.map((name) => name.replace(/^(all|none)$/, '"$1"')) : ['none'];
  const [first, ...rest] = granted.exclude;
  return first === undefined ? ['all'] : [`all except ${first}`, ...rest];
}

function toolRows({ tools }: Toolbox): Row[] {
  const varying = tools.filter((tool) => tool.varies);
  return [
    ...byAction(tools.filter((tool) => !tool.varies)),
    ['by pattern', varying.map(({ name, action }) => `${name} (otherwise ${action})`)],
    [
      'hidden from the model',
      tools.filter((tool) => !tool.visible && ['allow', 'ask'].includes(tool.action)).map((tool) => tool.name),
    ],
  ];
}

function byAction(entries: { name: string; action: Action }[]): Row[] {
  return ACTIONS.map((action) => [
    inColourOf(action),
    entries.filter((entry) => entry.action === action).map((entry) => entry.name),
  ]);
}
