// Frameworks put work off to the next task by posting an empty message to themselves. Their channel was made before
// the hook came, so its receiving end cannot be wrapped. That task is known by what it does first: it reads the clock
// or the message, while `window.event` is a message on a port.
import type { Patches } from './patches.ts';

/** A message that is not seen to arrive in this time went to a worker or another frame. */
const LOST_MS = 50;

/** Must come before the timers are wrapped, so that its own timer is not reported. */
export function followSchedulers(patches: Patches): void {
  const later = setTimeout.bind(window);
  /** Messages that our input caused and that have not arrived, oldest first. */
  const posted: string[] = [];
  let lastId = 0;
  let current: Event | undefined;

  function noteArrival(): void {
    if (posted.length === 0) return;
    const { event } = window;
    if (event === current || !(event?.target instanceof MessagePort)) return;
    current = event;
    patches.tell({ kind: 'running', id: posted.shift() });
  }

  // A busy page may run the timer before the message, so one of our own goes to the back of the same queue.
  const { port1: queueEnd, port2: queue } = new MessageChannel();
  const enqueue = queue.postMessage.bind(queue);
  const overdue: string[] = [];
  queueEnd.onmessage = (): void => giveUp(overdue.shift() ?? '');
  patches.signal.addEventListener('abort', () => queue.close());

  function checkOn(id: string): void {
    if (!posted.includes(id)) return;
    overdue.push(id);
    enqueue(null);
  }

  function giveUp(id: string): void {
    if (posted[0] !== id) return;
    posted.shift();
    patches.tell({ kind: 'cleared', id });
  }

  patches.wrap(MessagePort.prototype, 'postMessage', (call, args) => {
    const id = `message${++lastId}`;
    const isEmpty = !args[0] || typeof args[0] === 'number';
    if (patches.tell({ kind: 'relayed' }) && isEmpty && patches.tell({ kind: 'timer', id, delay: 0 })) {
      // The task that is posting is not the one that this message starts.
      current = window.event;
      posted.push(id);
      later(() => checkOn(id), LOST_MS);
    }
    return call(...args);
  });
  const afterNoting = (call: () => unknown): unknown => {
    noteArrival();
    return call();
  };
  patches.wrap(Performance.prototype, 'now', afterNoting);
  patches.wrapGetter(MessageEvent.prototype, 'data', afterNoting);
}
