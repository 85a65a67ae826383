/** The result of a step that a visitor's input can make throw. */
export function attempt<T>(ask: () => T): { value?: T; error?: unknown } {
  try {
    return { value: ask() };
  } catch (error) {
    return { error };
  }
}
