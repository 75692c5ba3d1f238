const rank = (values, share) => values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1];

export const spreadOf = (values) =>
  values.includes(undefined) || values.length === 0
    ? undefined
    : { median: rank(values, 0.5), p95: rank(values, 0.95) };

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const LEAST_ROUNDS = 3;

/**
 * Runs each tool's trial in turn, round after round, after one round of warm-up, and gives each tool's times.
 * A trial that goes wrong gives nothing, and is the last. Slow work gets fewer rounds: as many as fit in `limitMs`,
 * or in twice that for the first few.
 */
export async function takeTurns(tools, rounds, trial, limitMs = Number.POSITIVE_INFINITY) {
  const values = Object.fromEntries(tools.map(({ name }) => [name, []]));
  const start = performance.now();
  const hasTimeFor = (round) => round <= 1 || performance.now() - start < (round <= LEAST_ROUNDS ? 2 : 1) * limitMs;
  for (let round = 0; round <= rounds && hasTimeFor(round); round++) {
    for (const [index] of tools.entries()) {
      const tool = tools[(index + round) % tools.length];
      const value = await trial(tool, round);
      if (round > 0 || value === undefined) values[tool.name].push(value);
      if (value === undefined) return values;
    }
  }
  return values;
}

export async function interleaved(tools, rounds, trial) {
  const values = await takeTurns(tools, rounds, trial);
  return Object.fromEntries(Object.entries(values).map(([name, list]) => [name, spreadOf(list)]));
}
