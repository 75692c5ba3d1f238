import { HOOK_REPORT, type HookReport } from './messages.ts';

type Native = (...args: unknown[]) => unknown;
type Wrapper = (call: Native, args: unknown[], self: unknown) => unknown;

const { stringify } = JSON;

function proxyOf<Callable extends object>(native: Callable, wrapper: Wrapper): Callable {
  return new Proxy(native, {
    apply: (_, self, args) => wrapper((...given) => Reflect.apply(native as Native, self, given), args, self),
  });
}

/** The hook's changes to the page's built-ins, which can all be undone, and its line to the page script. */
export class Patches {
  listening = false;
  readonly #removal = new AbortController();
  /** For listeners that must go when the hook does. */
  readonly signal = this.#removal.signal;

  /** Returns whether our input caused what is reported. */
  tell(report: HookReport): boolean {
    if (!this.listening) return false;
    return !dispatchEvent(new CustomEvent(HOOK_REPORT, { detail: stringify(report), cancelable: true }));
  }

  wrap(owner: object | undefined, name: string, wrapper: Wrapper): void {
    const native: unknown = owner && Reflect.get(owner, name);
    if (!owner || typeof native !== 'function') return;
    const proxy = proxyOf(native, wrapper);
    Reflect.set(owner, name, proxy);
    this.signal.addEventListener('abort', () => {
      if (Reflect.get(owner, name) === proxy) Reflect.set(owner, name, native);
    });
  }

  wrapGetter(owner: object, name: string, wrapper: Wrapper): void {
    const native = Reflect.getOwnPropertyDescriptor(owner, name)?.get;
    if (!native) return;
    const proxy = proxyOf(native, wrapper);
    Reflect.defineProperty(owner, name, { get: proxy });
    this.signal.addEventListener('abort', () => {
      if (Reflect.getOwnPropertyDescriptor(owner, name)?.get === proxy)
        Reflect.defineProperty(owner, name, { get: native });
    });
  }

  remove(): void {
    this.#removal.abort();
  }
}
