/** One of Remit's messages. It stays text, and what stands between backticks is set as code. */
export function Prose({ text }: { text: string }) {
  const pieces = text.split(/`([^`]+)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its place
  return pieces.map((piece, index) => (index % 2 === 0 ? piece : <code key={index}>{piece}</code>));
}
