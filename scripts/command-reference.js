// docs/commands.md, from the built command's own definitions.

/** @typedef {import('commander').Command} Command */

/** @param {string[][]} rows */
const table = (rows) =>
  [['Takes', 'Meaning'], ['---', '---'], ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

/** Outside backticks, Markdown would take `<name>` for a tag. @param {string} text */
const prose = (text) => text.replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found));

/** @param {Command} command @returns {Command[]} */
const leaves = (command) => (command.commands.length === 0 ? [command] : command.commands.flatMap(leaves));

/** @param {Command} command @returns {string} */
const fullName = (command) => (command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name());

/** @param {Command} command @returns {string[][]} */
function flags(command) {
  const help = command.createHelp();
  return command.options
    .filter(({ hidden }) => !hidden)
    .map((option) => [`\`${option.flags}\``, prose(help.optionDescription(option))]);
}

/** @param {Command} program */
export function commandReference(program) {
  const commands = leaves(program);
  /** @param {string[]} row */
  const isShared = (row) =>
    commands.filter((command) => flags(command).some((other) => other.join() === row.join())).length > 3;
  const shared = new Map(commands.flatMap(flags).flatMap((row) => (isShared(row) ? [[row.join(), row]] : [])));
  const sections = commands.map((command) => {
    const help = command.createHelp();
    const words = help
      .visibleArguments(command)
      .map((word) => [`\`${word.name()}\``, prose(help.argumentDescription(word))]);
    const rows = [...words.filter(([, meaning]) => meaning), ...flags(command).filter((row) => !isShared(row))];
    const others = flags(command).flatMap((row) => (isShared(row) ? [`\`${row[0]?.match(/--?[\w-]+/)}\``] : []));
    const usage = `${fullName(command)} ${command.usage().replace('[options]', '').trim()}`.trim();
    return [
      `## ${fullName(command)}`,
      `\`${usage}\`: ${prose(command.description())}.${others.length > 0 ? ` It takes ${others.join(', ')}.` : ''}`,
      ...(rows.length > 0 ? [table(rows)] : []),
    ];
  });
  return `${[
    '# Commands and flags',
    '`npm run docs` makes this page from the code. [The command](cli.md) has exit codes and output. Many commands share these:',
    table([...shared.values()]),
    ...sections.flat(),
  ].join('\n\n')}\n`;
}
