// Text from a project, made safe for a pull request's comment: it cannot format, link, hide or mention anything.

export function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 || text === '' || /^ | $/.test(text) ? ' ' : '';
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** A message, with what it quotes in backticks as code. */
export function markdown(message: string): string {
  const parts = message.split(/`([^`]*)`/);
  const isBetweenSpans = (index: number) => index > 0 && index < parts.length - 1;
  // Two spans that touch would read as a longer fence.
  return parts
    .map((part, index) => (index % 2 === 1 ? code(part) : plain(part || (isBetweenSpans(index) ? ' ' : ''))))
    .join('');
}

function plain(text: string): string {
  // GitHub finds mentions and addresses after it has removed escapes, but not across a comment.
  return text.replace(/[\\`*_[\]<>&|~$]/g, '\\$&').replace(/[@#]|:(?=\/\/)|www(?=\.)/gi, '$&<!-- -->');
}
