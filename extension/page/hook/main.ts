// Runs in the page's own world while its tab is leased. It tells the page script which timers, requests and errors
// follow from which, so that an effect can be traced to our input and a step waits only for what it started.
import { answerProbes } from './handler-probe.ts';
import { HOOK_ORDER, type HookOrder } from './messages.ts';
import { followNetwork } from './network.ts';
import { Patches } from './patches.ts';
import { followSchedulers } from './schedulers.ts';

function followTimers(patches: Patches): void {
  for (const [set, clear, family] of [
    ['setTimeout', 'clearTimeout', 'timer'],
    ['setInterval', 'clearInterval', 'timer'],
    ['requestAnimationFrame', 'cancelAnimationFrame', 'frame'],
  ] as const) {
    patches.wrap(window, set, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call(callback, ...rest);
      let id: string | undefined;
      const handle = call(
        function (this: unknown, ...args: unknown[]) {
          patches.tell({ kind: 'running', id });
          return callback.apply(this, args);
        },
        ...rest,
      );
      const name = `${family}${handle}`;
      if (patches.tell({ kind: 'timer', id: name, delay: Number(rest[0]) || 0 })) id = name;
      return handle;
    });
    patches.wrap(window, clear, (call, args) => {
      patches.tell({ kind: 'cleared', id: `${family}${args[0]}` });
      return call(...args);
    });
  }
}

/** Where these lead cannot be followed, only that the input set something going. */
function noteRelays(patches: Patches): void {
  for (const [owner, name] of [
    [Worker.prototype, 'postMessage'],
    [IDBDatabase.prototype, 'transaction'],
    [Document.prototype, 'startViewTransition'],
  ] as const) {
    patches.wrap(owner, name, (call, args) => {
      patches.tell({ kind: 'relayed' });
      return call(...args);
    });
  }
}

function install(): void {
  const patches = new Patches();
  const { signal } = patches;
  followSchedulers(patches);
  followTimers(patches);
  followNetwork(patches);
  noteRelays(patches);
  answerProbes(signal);

  // A "Copy" button that we pressed fills the conversation's clipboard, not the person's.
  patches.wrap(globalThis.Clipboard?.prototype, 'writeText', (call, args) =>
    patches.tell({ kind: 'copied', text: String(args[0]) }) ? Promise.resolve() : call(...args),
  );
  // Nor does our input let a page read the person's clipboard. Chrome would ask them, and an editor's paste would wait.
  for (const reader of ['read', 'readText']) {
    patches.wrap(globalThis.Clipboard?.prototype, reader, (call, args) =>
      patches.tell({ kind: 'relayed' })
        ? Promise.reject(new DOMException('Read permission denied.', 'NotAllowedError'))
        : call(...args),
    );
  }
  // The print dialog stops the page until a person closes it.
  patches.wrap(window, 'print', (call) => (patches.tell({ kind: 'print' }) ? undefined : call()));
  patches.wrap(window, 'stop', (call) => {
    patches.tell({ kind: 'stopped' });
    return call();
  });

  const tellError = (message: string): unknown => message && patches.tell({ kind: 'error', message });
  addEventListener('error', ({ message }) => tellError(message), { signal });
  addEventListener('unhandledrejection', ({ reason }) => tellError(String(reason)), { signal });

  const obey = (event: Event): void => {
    const order = (event as CustomEvent<HookOrder | null>).detail;
    event.preventDefault();
    if (order) patches.listening = order === 'listen';
    if (order === 'leave') patches.remove();
  };
  addEventListener(HOOK_ORDER, obey, { signal });
}

// A hook that is already here cancels this.
if (dispatchEvent(new CustomEvent(HOOK_ORDER, { cancelable: true }))) install();
