// The tabs of one run. A run opens its own, so that it never leaves a page of the person's or of the model's.
import { setTimeout as delay } from 'node:timers/promises';
import type { Approval } from '../../../machines/effects.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Call } from '../shared/call.ts';
import { jobOf } from '../shared/job.ts';
import { type LeasedTab, leasedTab } from '../shared/leased-tab.ts';
import { leaseNewTab } from '../tabs/take-tab.ts';

const POPUP_POLL_MS = 50;

export class RunTabs {
  readonly #call: Call;
  readonly #browser: string | undefined;
  /** By their number in the routine. */
  readonly #ids = new Map<number, string>();
  readonly #before: Set<string>;

  constructor(call: Call, browser: string | undefined) {
    this.#call = call;
    this.#browser = browser;
    this.#before = new Set(call.tabs.leases.all.map(({ tab }) => tab));
  }

  /** Goes on in the last run's tab, if that run went well. `tidies` closes it otherwise. */
  takeOver(start: string, tidies: boolean): void {
    const { scope, tabs } = this.#call;
    const job = jobOf(scope);
    const last = job.runTab;
    const lease = last && tabs.leases.onTab(last.id);
    if (!last || lease?.scope !== scope) return;
    // A new tab must be no way past the person.
    if (lease.isWithPerson) throw lease.refusal;
    job.runTab = undefined;
    // Going to an address with a fragment may load nothing, and leave the last run's form as it was.
    if (last.clean && last.browser === this.#browser && !start.includes('#')) this.#ids.set(1, last.id);
    else if (last.clean || tidies) this.#close(last.id);
  }

  /** Closes the first tab if it was the last run's, and gives whether it was. */
  dropInherited(): boolean {
    const first = this.#ids.get(1);
    if (!first || !this.#before.has(first)) return false;
    this.#close(first);
    return this.#ids.delete(1);
  }

  has(number: number): boolean {
    return this.#ids.has(number);
  }

  async open(number: number, url: string, approval: Approval): Promise<void> {
    const choice = { browser: this.#call.browsers.named(this.#browser), wanted: { browser: this.#browser } };
    this.#ids.set(number, await leaseNewTab(this.#call, choice, url, async () => approval));
  }

  /** A number that no navigation has opened is a tab that a page opens. */
  async get(number: number, timeoutMs: number): Promise<LeasedTab> {
    const { scope, tabs, signal } = this.#call;
    for (const deadline = performance.now() + timeoutMs; !this.#ids.has(number); ) {
      const known = new Set([...this.#before, ...this.#ids.values()]);
      const popup = tabs.leases.all.find(
        (lease) => lease.scope === scope && lease.isPopup && !known.has(lease.tab) && !lease.is('claiming'),
      );
      if (popup) this.#ids.set(number, popup.tab);
      else if (performance.now() < deadline && !signal.aborted) await delay(POPUP_POLL_MS);
      else throw new Refusal('NOT_FOUND', 'The page did not open the tab that this step was made in.');
    }
    return leasedTab(this.#call, this.#ids.get(number));
  }

  /** The first tab stays for the next run. `tidies` closes the others, which an agent may otherwise go on in. */
  leave(isWhole: boolean, tidies: boolean): void {
    const first = this.#ids.get(1);
    if (!first) return;
    jobOf(this.#call.scope).runTab = { id: first, browser: this.#browser, clean: isWhole };
    if (!tidies) return;
    for (const id of this.#ids.values()) if (id !== first) this.#close(id);
  }

  #close(tab: string): void {
    const { system, scope, tabs } = this.#call;
    const lease = tabs.leases.onTab(tab);
    if (lease) system.send(lease.address, { type: 'agent.released' }, 'runtime');
    system.send(scope.address, { type: 'tab.closeRequested', tab }, 'runtime');
  }
}
