// While one of our reads has the thread, the page cannot change, so what Chrome said of an element holds.

let answers: Map<unknown, Map<unknown, unknown>> | undefined;

/** Asks once for each key while the page is still, and every time otherwise. */
export function onceWhileStill<Key, Rest extends unknown[], Answer>(
  ask: (key: Key, ...rest: Rest) => Answer,
): (key: Key, ...rest: Rest) => Answer {
  return (key, ...rest) => {
    if (!answers) return ask(key, ...rest);
    let known = answers.get(ask);
    if (!known) {
      known = new Map();
      answers.set(ask, known);
    }
    if (!known.has(key)) known.set(key, ask(key, ...rest));
    return known.get(key) as Answer;
  };
}

/** Makes a read of a function that changes nothing, and gives up the thread only through `letMove`. */
export function asRead<Request, Result>(
  work: (request: Request) => Result | Promise<Result>,
): (request: Request) => Promise<Result> {
  return async (request) => {
    answers = new Map();
    try {
      return await work(request);
    } finally {
      answers = undefined;
    }
  };
}

/** The same for work that never gives up the thread. */
export function whileStill<Result>(work: () => Result): Result {
  const outer = answers;
  answers = new Map();
  try {
    return work();
  } finally {
    answers = outer;
  }
}

export async function letMove(pause: Promise<unknown>): Promise<void> {
  answers = undefined;
  await pause;
  answers = new Map();
}

export const styleOf = onceWhileStill((element: Element) => getComputedStyle(element));
export const rectOf = onceWhileStill((element: Element) => element.getBoundingClientRect());
