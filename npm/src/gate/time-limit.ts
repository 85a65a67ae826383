export const TOO_LATE = Symbol('too late');

/** What `work` resolves with, or `TOO_LATE` after `ms`. The work itself carries on. */
export async function within<T>(ms: number, work: T, { keepAlive = true } = {}): Promise<Awaited<T> | typeof TOO_LATE> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const limit = new Promise<typeof TOO_LATE>((resolve) => {
    timer = setTimeout(resolve, ms, TOO_LATE);
    if (!keepAlive) timer.unref?.();
  });
  try {
    return await Promise.race([work, limit]);
  } finally {
    clearTimeout(timer);
  }
}
