/** The promise's value, or `undefined` if `milliseconds` pass first. */
export async function within<T>(milliseconds: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    // If we were busy past the deadline, a reply that came in time is still unread. Let it be read first.
    timer = setTimeout(() => setImmediate(() => resolve(undefined)), Math.min(milliseconds, 2 ** 31 - 1));
  });
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
  }
}
