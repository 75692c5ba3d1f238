/** Runs a wait with a signal that aborts when `signal` does, or after `ms`. */
export async function withTimeLimit(
  signal: AbortSignal,
  ms: number,
  wait: (limited: AbortSignal) => Promise<void>,
): Promise<void> {
  // Not AbortSignal.timeout: inside AbortSignal.any, Node 20 collects it as garbage, and it never fires.
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ms);
  try {
    await wait(AbortSignal.any([signal, limit.signal]));
  } finally {
    clearTimeout(timer);
  }
}
