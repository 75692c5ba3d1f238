import { ActorSystem } from '../../../runtime/actors/actor-system.ts';
import { openJournal } from '../../../runtime/journal/open.ts';

const SHOP = 'https://shop.test';
const START = Date.UTC(2026, 0, 15, 9);

/** Plays the broker's part on a real actor system and journal, with a clock that moves only when told. */
export class Script {
  now = START;
  warnings: string[] = [];
  system: ActorSystem;
  #journal;
  #ids = 0;
  readonly #directory: string;
  readonly #options: object;

  constructor(directory: string, options = {}) {
    this.#directory = directory;
    this.#options = { now: () => this.now, warn: (message) => this.warnings.push(message), ...options };
    this.#open();
  }

  #open() {
    const { journal, recovered } = openJournal(this.#directory, this.#options);
    this.#journal = journal;
    this.system = new ActorSystem(journal, recovered);
    for (const chart of ['question', 'lease', 'run', 'scope', 'grant'] as const)
      for (const [actor] of this.system.all(chart)) this.send(actor, { type: 'broker.restarted' }, 'host');
  }

  /** Starts again without closing the journal, as after a kill. */
  crash() {
    this.system.close();
    this.#open();
  }

  close() {
    this.system.close();
    this.#journal.close();
  }

  send(actor, event, source = 'adapter', afterMs = 1) {
    this.now += afterMs;
    return this.system.send(actor, event, source);
  }

  conversation(name: string, { label = name, parent = null } = {}) {
    const id = `scope:${name}`;
    this.system.start('scope', { id, client: 'dsh', label, parent });
    this.send(id, { type: 'turn.started' });
    return id;
  }

  claim(scope, tab, page = 'https://shop.test/cart') {
    const lease = `lease:${++this.#ids}`;
    this.send(scope, { type: 'claim.requested', lease, tab, page });
    this.send(lease, { type: 'consent.given', by: 'policy' }, 'runtime');
    this.send(lease, { type: 'tab.attached' }, 'extension', 30);
    this.send(lease, { type: 'page.read', tool: 'browser_observe', bytes: 1200 }, 'extension', 20);
    return lease;
  }

  /** Asks a question, which the person answers in the popup. Gives the address of the grant. */
  allow(scope, { answer = 'once', ...asked } = {}) {
    const id = `question:${++this.#ids}`;
    const once = { covers: [], lasts: 'call' };
    this.system.start('question', { id, scope, kind: 'routine', origin: SHOP, offers: [answer], once, ...asked });
    this.send(id, { type: 'client.passed', how: 'accepted_unasked' });
    this.send(id, { type: 'person.answered', answer, channel: 'popup' }, 'extension', 3000);
    return `grant:${this.#ids}`;
  }

  /** Takes a click as far as `dispatching`, or to the refusal that `code` names. */
  begin(lease, { name = 'Continue', risk = null, code = undefined } = {}) {
    const action = `action:${++this.#ids}`;
    const passed = {
      type: 'checks.passed',
      target: { role: 'button', name },
      checks: ['visible', 'hit'],
      risk,
      guard: true,
      site: { origin: SHOP, allowedBy: 'settings' },
    };
    this.send(
      lease,
      { type: 'action.requested', action, kind: 'click', page: 'https://shop.test/cart' },
      'adapter',
      400,
    );
    this.send(action, { type: 'approval.given', by: 'policy' }, 'runtime');
    this.send(action, code ? { type: 'checks.failed', code } : passed, 'extension', 10);
    if (risk) {
      const grant = this.allow(this.system.get(lease).context.scope, { kind: 'risk' });
      this.send(action, { type: 'approval.given', by: 'person', grant });
      this.send(action, passed, 'extension', 10);
    }
    return action;
  }

  click(lease, { finding = 'effect', ...options } = {}) {
    const action = this.begin(lease, options);
    this.send(action, { type: 'input.sent' }, 'extension', 5);
    this.send(action, { type: 'page.answered', finding, evidence: 'navigation' }, 'extension', 15);
    return action;
  }

  /** Two conversations that meet every outcome, a contested tab, an interruption, a switch and a Stop. */
  morning(suffix = '') {
    const shopping = this.conversation(`shopping${suffix}`, { label: 'Order coffee' });
    const research = this.conversation(`research${suffix}`, { label: 'Compare grinders' });
    const cart = this.claim(shopping, 't1');
    this.send(research, {
      type: 'claim.requested',
      lease: `lease:${++this.#ids}`,
      tab: 't1',
      page: 'https://shop.test/',
    });
    this.send(research, { type: 'tab.opened', tab: 't2' });
    const reviews = this.claim(research, 't2', 'https://reviews.test/grinders');
    const verified = this.click(cart);
    this.click(reviews, { name: 'Show more', finding: 'nothing' });
    const refused = this.click(cart, { code: 'STALE_REF' });
    this.click(cart, { name: 'Apply', finding: 'mismatch' });
    const uncertain = this.begin(cart, { name: 'Add a grinder' });
    this.send(cart, { type: 'human.input', kind: 'pointer', latencyMs: 7 }, 'extension');
    this.send(shopping, { type: 'person.resumed', lease: cart }, 'extension', 5000);
    const paid = this.click(cart, { name: 'Pay now', risk: 'payment' });
    this.send(research, { type: 'scope.hidden' });
    this.send(research, { type: 'turn.ended' });
    this.send(shopping, { type: 'person.stopped', via: 'popup' }, 'extension', 900);
    this.send(shopping, { type: 'turn.ended' });
    return { shopping, research, cart, reviews, verified, refused, uncertain, paid };
  }

  /** Mornings, one after another, until there are about that many steps. No actor outlives its morning. */
  fill(steps: number) {
    let count = 0;
    const unsubscribe = this.system.subscribe(() => count++);
    while (count < steps) {
      const { shopping, research } = this.morning(`-${count}`);
      for (const scope of [shopping, research]) this.send(scope, { type: 'scope.ended' });
    }
    unsubscribe();
    return count;
  }
}
