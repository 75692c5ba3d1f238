// One `select` step on a list that the page draws: opens it, presses each entry, and closes it again.

import { quote } from '../../../runtime/common/quote.ts';
import type { Finding, Phrase, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Entry } from '../../page/act/lists/api.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { pause } from '../signal.ts';
import { DocumentGone, Withholding, withheldBy } from '../withholding.ts';
import { clickAndJudge } from './clicks.ts';
import { sendAndJudge } from './follow-up.ts';
import { planPress } from './keys.ts';
import { effect, mismatch } from './plan.ts';
import { pointAt } from './pointing.ts';
import { assessRisk } from './risk.ts';
import { isMissing, Seeker } from './seeking.ts';

const PATH_SEPARATOR = /\s+[/>›→]\s+|\s*[>›→]\s*/;
/** How long a branch may take to show its children, and a list to close. */
const BRANCH_MS = 600;
const CLOSING_MS = 200;

interface Wanted {
  label: string;
  /** It was written as a step of a path, so it is only to be opened. */
  isBranch: boolean;
}

const listed = (labels: string[]): string => labels.map((label) => quote(label, 60)).join(', ');
const notFound = (...why: Phrase): Withholding => new Withholding({ code: 'NOT_FOUND', why });

/** Whether the step names just this label, which is then what the risk guard has judged. */
export function isAsWritten({ values }: Step, label: string): boolean {
  return values.length === 1 && values[0]?.trim().toLowerCase() === label.trim().toLowerCase();
}

export class Selection {
  readonly #tab: LeasedTab;
  readonly #frame: Frame;
  readonly #step: Step;
  readonly #seeker: Seeker;
  readonly #chosen: string[] = [];
  #pressedEntries = 0;
  #shouldClose = false;
  #wasAskedAbout = false;

  constructor(tab: LeasedTab, frame: Frame, step: Step) {
    this.#tab = tab;
    this.#frame = frame;
    this.#step = step;
    this.#seeker = new Seeker(tab, frame);
  }

  /** Where the list is closed, the pointer is already on it. `isRisky` says that the person has agreed to this step. */
  async choose(isOpen: boolean, isRisky: boolean): Promise<Finding | Withheld> {
    this.#wasAskedAbout = isRisky;
    const sentBefore = this.#tab.input.sent;
    try {
      if (!isOpen) await this.#open();
      return await this.#chooseAll();
    } catch (error) {
      this.#tab.requireHeld();
      const withheld = withheldBy(error);
      if (this.#tab.input.sent === sentBefore) return withheld;
      const done =
        this.#chosen.length > 0
          ? `${listed(this.#chosen)} was selected, and no more. `
          : 'the list was opened, and nothing chosen. ';
      return mismatch('value', done, ...withheld.why, ...(await this.#giveUp()));
    }
  }

  async #open(): Promise<void> {
    const opened = await clickAndJudge(this.#tab, this.#frame);
    if ('code' in opened) throw new Withholding(opened);
    if (this.#isPageStopped) throw notFound('It opened no list: ', ...opened.detail, '.');
    this.#shouldClose = true;
    await this.#frame.call('skipLateOfLastInput');
    // Some lists open only from the keyboard.
    if (opened.finding === 'nothing' && (await this.#frame.call('staysClosed'))) await this.#press('Alt+ArrowDown');
  }

  async #chooseAll(): Promise<Finding> {
    const pending: Wanted[] = this.#step.values.map((label) => ({ label, isBranch: false }));
    let last: Finding | undefined;
    for (let wanted = pending.shift(); wanted; wanted = pending.shift()) {
      const steps = wanted.label.split(PATH_SEPARATOR).filter(Boolean);
      if (steps.length > 1 && (await this.#isPath(wanted.label, steps))) {
        pending.unshift(...steps.map((label, index) => ({ label, isBranch: index < steps.length - 1 })));
        continue;
      }
      const next = pending[0]?.label;
      const entry = await this.#find(wanted.label);
      const result = entry && (await this.#take(entry, wanted.isBranch, next));
      if (result === 'entered') continue;
      if (result && next !== undefined && (wanted.isBranch || this.#isPageStopped)) {
        return this.#failed(
          mismatch('value', ...result.detail, `; ${quote(next, 60)} could not be reached after that`),
        );
      }
      if (result && result.finding !== 'effect') return this.#failed(result);
      if (result && this.#isPageStopped) return result;
      this.#chosen.push(entry?.label ?? wanted.label);
      last = result;
      await this.#frame.call('leaveBranches');
      if (next !== undefined) await this.#reopen();
    }
    // A command has said what it did, and has left no value to review.
    return last && last.evidence !== 'value' ? this.#afterEarlier(last, this.#chosen.slice(0, -1)) : this.#review();
  }

  get #isPageStopped(): boolean {
    return this.#frame.gone || this.#tab.control.dialog !== undefined;
  }

  /** Enters the entry if it is a branch that leads to `next`, and else chooses it. Nothing, if it was chosen already. */
  async #take(entry: Entry, isBranch: boolean, next: string | undefined): Promise<Finding | 'entered' | undefined> {
    if (next !== undefined && (await this.#unfold(entry, next, isBranch))) return 'entered';
    // In a tree, a press on a branch would choose it.
    if (isBranch && entry.arrow) throw notFound(`Nothing is listed under ${quote(entry.label, 60)}.`);
    if (entry.isChosen && !isBranch) return undefined;
    const result = await this.#pressEntry(entry);
    if (next === undefined || this.#isPageStopped) return result;
    const wasChoice = !isBranch && result.evidence === 'value' && result.finding === 'effect';
    return (await this.#enter(next, isBranch, wasChoice ? 0 : BRANCH_MS)) ? 'entered' : result;
  }

  /** A value with a separator is a path, unless an entry has all of it as its label. */
  async #isPath(label: string, [first = '']: string[]): Promise<boolean> {
    const whole = await this.#seeker.look(label);
    if (!isMissing(whole) || whole.isHeld) return false;
    return (label.includes('>') && !whole.search) || 'entry' in (await this.#seeker.look(first));
  }

  /** Nothing where the list has this choice already and no longer offers it. */
  async #find(label: string): Promise<Entry | undefined> {
    let offer = await this.#seeker.seek(label);
    if ('entry' in offer && (await this.#frame.call('revealEntry'))) offer = await this.#seeker.look(offer.entry.label);
    if ('entry' in offer) return offer.entry;
    if ('problem' in offer) throw notFound(...offer.problem);
    if (offer.isHeld) return undefined;
    throw notFound(`The list no longer shows ${quote(label, 60)}.`);
  }

  /** Enters a branch that is open, or that has an arrow to open it without choosing it. */
  async #unfold({ arrow }: Entry, next: string, isPath: boolean): Promise<boolean> {
    if (!arrow) return this.#frame.call('enterOpenBranch', next, isPath);
    await pointAt(this.#tab, { frame: this.#frame, id: arrow.handle.id }, 'click');
    const unfolded = await clickAndJudge(this.#tab, this.#frame);
    if ('code' in unfolded) throw new Withholding(unfolded);
    await this.#frame.call('skipLateOfLastInput');
    return this.#enter(next, isPath, BRANCH_MS);
  }

  async #enter(next: string, isPath: boolean, withinMs: number): Promise<boolean> {
    for (const deadline = performance.now() + withinMs; ; await pause(30)) {
      if (await this.#frame.call('enterBranch', next, isPath)) return true;
      if (performance.now() >= deadline) return false;
    }
  }

  async #pressEntry(entry: Entry): Promise<Finding> {
    const tab = this.#tab;
    const frame = this.#frame;
    await this.#requireHarmless(entry);
    await this.#pointAtEntry(entry);
    await frame.call('beginChoice');
    const result = await sendAndJudge(tab, {
      frame,
      send: () => tab.input.click('left', 1),
      conclude: (mayLeave) => frame.call('concludeChoice', entry.isCommand, mayLeave),
    });
    if ('code' in result) throw new Withholding(result);
    this.#pressedEntries++;
    this.#seeker.forgetSearch();
    if (result.evidence === 'value') return result;
    return { ...result, detail: [`${quote(entry.label, 60)} was clicked; `, ...result.detail] };
  }

  async #pointAtEntry(entry: Entry): Promise<void> {
    const point = ({ target, isCommand }: Entry) =>
      pointAt(this.#tab, { frame: this.#frame, id: target.handle.id }, isCommand ? 'click' : 'select');
    try {
      await point(entry);
    } catch (error) {
      // A list may redraw an entry, or add a hint to it, as the pointer arrives. The step asked for a label, not a ref.
      const again = withheldBy(error).code === 'STALE_REF' && (await this.#find(entry.label));
      if (!again || again.label !== entry.label) throw error;
      await point(again);
    }
  }

  /** A risky entry that is reached by a prefix or a path, or among others, has not been asked about. */
  async #requireHarmless({ target, label, isCommand }: Entry): Promise<void> {
    if (isAsWritten(this.#step, label) && (this.#wasAskedAbout || !isCommand)) return;
    const list = await this.#frame.call('listControl');
    const { risk, noteSent } = isCommand
      ? await assessRisk(this.#tab, { action: 'click', values: [] }, target.handle)
      : await assessRisk(this.#tab, { action: 'select', values: [label] }, list.handle);
    if (!risk) return noteSent(label);
    if (!isCommand)
      throw notFound(`${quote(label, 60)} may be hard to take back. Select it alone, by its whole label.`);
    this.#shouldClose = false;
    throw notFound(target, ' may be hard to take back, so it needs a step of its own. Click it.');
  }

  async #reopen(): Promise<void> {
    if (await this.#frame.call('isListOpen')) return;
    const list = await this.#frame.call('listControl');
    await pointAt(this.#tab, { frame: this.#frame, id: list.handle.id }, 'click');
    await this.#open();
  }

  /** Closes the list, and checks that every choice of this step has lasted. */
  async #review(): Promise<Finding> {
    const before = await this.#frame.call('reviewChoices');
    const closing = await this.#close();
    if (closing?.finding === 'mismatch')
      return mismatch(closing.evidence, `${listed(this.#chosen)} was clicked; `, ...closing.detail);
    const after = this.#frame.gone ? before : await this.#frame.call('reviewChoices');
    const lost = [...new Set([...before.lost, ...after.lost])];
    const shown = quote(after.shown.join(', '), 120);
    if (lost.length > 0) return mismatch('value', `${listed(lost)} did not stay selected; the list shows ${shown}`);
    const verb = this.#chosen.length > 1 ? 'are' : 'is';
    const words = `${listed(this.#chosen)} ${verb} selected${this.#pressedEntries > 0 ? '' : ' already'}`;
    const showsMore = after.shown.length > 0 && after.shown.join(', ') !== this.#chosen.join(', ');
    return effect(
      'value',
      words,
      showsMore ? `; it shows ${shown}` : '',
      ...(closing ? ['; ', ...closing.detail] : []),
    );
  }

  async #failed(result: Finding): Promise<Finding> {
    return this.#afterEarlier({ ...result, detail: [...result.detail, ...(await this.#giveUp())] }, this.#chosen);
  }

  #afterEarlier(result: Finding, labels: string[]): Finding {
    return labels.length > 0 ? { ...result, detail: [`after ${listed(labels)}, `, ...result.detail] } : result;
  }

  /** Leaves the list as it was found, and says so where that cannot be done. */
  async #giveUp(): Promise<Phrase> {
    if (this.#isPageStopped) return [];
    try {
      await this.#seeker.undoSearch();
      await this.#close();
      return [];
    } catch (error) {
      this.#tab.requireHeld();
      return [' The list could not be put back: ', ...withheldBy(error).why];
    }
  }

  /** Closes a list that this step opened, which would cover the next target. Gives what is worth telling of that. */
  async #close(): Promise<Finding | undefined> {
    try {
      if (!this.#shouldClose || !(await this.#frame.call('isListOpen'))) return undefined;
      const way = await this.#frame.call('wayToCloseList');
      // Some lists save their choices as they close.
      const pressed = way === 'escape' ? await this.#press('Escape') : undefined;
      if (pressed?.finding === 'mismatch' || pressed?.evidence === 'navigation') return pressed;
      if (way !== 'none' && (await this.#frame.call('isListOpen'))) await this.#frame.call('blurList');
      if (way !== 'none' && (await this.#closes())) return undefined;
      const clicked =
        way !== 'none' && (await this.#frame.call('mayCloseByClick')) ? await this.#clickList() : undefined;
      if (clicked?.finding === 'mismatch' || clicked?.evidence === 'navigation') return clicked;
      return clicked && (await this.#closes()) ? undefined : effect('value', 'the list is still open');
    } catch (error) {
      if (error instanceof DocumentGone) return effect('navigation', 'the page then went on');
      throw error;
    }
  }

  async #closes(): Promise<boolean> {
    for (const deadline = performance.now() + CLOSING_MS; await this.#frame.call('isListOpen'); await pause(30)) {
      if (performance.now() > deadline) return false;
    }
    return true;
  }

  /** Nothing where the popup lies over its own control. */
  async #clickList(): Promise<Finding | undefined> {
    const list = await this.#frame.call('listControl');
    try {
      await pointAt(this.#tab, { frame: this.#frame, id: list.handle.id }, 'click');
    } catch (error) {
      if (withheldBy(error).code === 'COVERED') return undefined;
      throw error;
    }
    const result = await clickAndJudge(this.#tab, this.#frame);
    return 'finding' in result ? result : undefined;
  }

  async #press(chord: string): Promise<Finding | undefined> {
    const pressing = await planPress(this.#tab, { action: 'press', values: [chord] });
    const result = await pressing.perform();
    return 'finding' in result ? result : undefined;
  }
}
