import { originOf } from '../../common/addresses.ts';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import { actions } from '../../protocol/actions/step.ts';
import { announce, type Crossing } from '../shared/crossing.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { CheckedStep } from './steps.ts';

function textsOf({ action, values, text }: CheckedStep): string[] {
  const entered = ['text', 'chord'].includes(actions[action].value.kind) ? values : [];
  return action === 'dialog' && text ? [text] : entered;
}

/** The text that a batch enters, and the sites that get it: a field in a frame is that frame's site's. */
export class CarriedText {
  readonly #tab: LeasedTab;
  /** The steps that enter text. None, if nothing of it was read anywhere. */
  readonly #steps: CheckedStep[];
  readonly #receivers = new Map<CheckedStep, string>();

  constructor(tab: LeasedTab, steps: CheckedStep[]) {
    this.#tab = tab;
    const entering = steps.filter((step) => textsOf(step).length > 0);
    this.#steps = this.#sourcesOf(entering, undefined).length > 0 ? entering : [];
  }

  /** Whether the step enters text that was read on some site. */
  includes(step: CheckedStep): boolean {
    return this.#steps.includes(step);
  }

  /** Call before the step is asked about. One question may cover the later steps too, so it tells of theirs as well. */
  async announce(step: CheckedStep, signal: AbortSignal): Promise<Crossing | undefined> {
    for (const each of this.#steps)
      if (each === step || !this.#receivers.has(each)) this.#receivers.set(each, await this.#receiverOf(each, signal));
    this.#tab.call.access.carried.clear();
    const crossings = [...new Set(this.#receivers.values())].map((to) => {
      const going = this.#steps.filter((each) => this.#receivers.get(each) === to);
      return announce(this.#tab.call, { to, from: this.#sourcesOf(going, to) });
    });
    return crossings.find(({ to }) => to === this.#receivers.get(step));
  }

  /** Throws if the field turned out to be another site's than the one that was checked. */
  confirm(step: CheckedStep, { origin }: Ready): void {
    const checked = this.#receivers.get(step);
    if (!checked || checked === origin || !/^https?:/.test(origin) || this.#sourcesOf([step], origin).length === 0)
      return;
    throw new Refusal('STALE_REF', `The field is on ${origin} now. Try again.`);
  }

  /** Together too, since a text can be entered a piece or a key at a time. */
  #sourcesOf(steps: CheckedStep[], to: string | undefined): string[] {
    const texts = steps.flatMap(textsOf);
    return this.#tab.call.scope.crossings.read.sourcesOf([...texts, texts.join('')], to);
  }

  async #receiverOf({ action, target }: CheckedStep, signal: AbortSignal): Promise<string> {
    const tab = this.#tab;
    const find = async (): Promise<string> =>
      tab.send('see.origin', { target: target ? tab.target(target) : undefined }, signal);
    // A field that is not there yet is taken for the page's own, and `confirm` has the last word.
    const origin =
      action === 'dialog' ? undefined : await find().catch(logUnless(['pageGone', 'refused'], "find a field's site"));
    return origin && /^https?:/.test(origin) ? origin : originOf(tab.url);
  }
}
