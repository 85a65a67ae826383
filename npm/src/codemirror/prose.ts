/** An element that shows `text` as text, with what stands between backticks set as code. */
export function prose(className: string, text: string): HTMLElement {
  const element = document.createElement('div');
  element.className = className;
  for (const [index, piece] of text.split(/`([^`]+)`/).entries()) {
    const parent = index % 2 === 0 ? element : element.appendChild(document.createElement('code'));
    parent.append(piece);
  }
  return element;
}
