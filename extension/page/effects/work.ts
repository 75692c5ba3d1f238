import { maskText } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';
import type { HookReport, RequestReport } from '../hook/messages.ts';
import { Requests } from './requests.ts';

const MAX_REMEMBERED = 500;
const MAX_FAULTS = 3;

/** The timers and requests that one step set going, and how they ended. */
export class Work {
  readonly requests = new Requests();
  /** It passed something to a worker, a socket or a scheduler, where it cannot be followed. */
  relayed = false;
  relayedAt = 0;
  copied = false;
  /** What the page asked for that would stop it until a person came, and that was not let happen. */
  leftToPerson: string | undefined;
  readonly #errors = new Set<string>();
  readonly #ids = new Set<string>();
  /** When each timer is due. */
  readonly #timers = new Map<string, number>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  started(id: string | undefined): boolean {
    return id !== undefined && this.#ids.has(id);
  }

  get isRequesting(): boolean {
    return this.requests.isAnyOut;
  }

  get successes(): string[] {
    return this.requests.successes;
  }

  /** Failed requests and exceptions. */
  get faults(): string[] {
    return [...new Set([...this.requests.failures, ...this.#errors])].slice(0, MAX_FAULTS);
  }

  hasTimerBy(time: number): boolean {
    return [...this.#timers.values()].some((due) => due <= time);
  }

  note(report: HookReport): void {
    if (report.kind === 'timer') this.#timers.set(this.#remember(report.id), performance.now() + report.delay);
    if (report.kind === 'running' || report.kind === 'cleared') this.#timers.delete(report.id ?? '');
    if (report.kind === 'request') this.requests.begin(report, true);
    if (report.kind === 'request' || report.kind === 'socket sent') this.#remember(report.id);
    if (report.kind === 'relayed' || report.kind === 'socket sent') this.relayed = true;
    if (report.kind === 'response' && this.requests.has(report.id)) this.relayed = true;
    if (report.kind === 'relayed' || report.kind === 'socket message') this.relayedAt = performance.now();
    if (report.kind === 'copied') this.copied = true;
    if (report.kind === 'print') this.leaveToPerson('the page asked for the print dialog', 'printed');
    if (report.kind === 'stopped') this.#errors.add('the page stopped loading');
    if (report.kind === 'error' && this.#errors.size < MAX_FAULTS)
      this.#errors.add(`the page threw ${quote(maskText(report.message), 160)}`);
    this.requests.note(report);
    this.#onChange();
  }

  leaveToPerson(request: string, notDone: 'printed' | 'opened'): void {
    this.leftToPerson = `${request}. That is left to the person, so nothing was ${notDone}: use browser_handoff if it is needed`;
    this.#onChange();
  }

  /** Takes on a write that may have come from this step by way of a scheduler or a worker. */
  adopt(report: RequestReport): boolean {
    if (!this.relayed || !this.requests.begin(report, false)) return false;
    this.#remember(report.id);
    this.#onChange();
    return true;
  }

  /** What has been told in the step's line is not told again as a late effect. */
  markTold(): void {
    this.#errors.clear();
    this.requests.markTold();
    this.leftToPerson = undefined;
  }

  #remember(id: string): string {
    this.#ids.add(id);
    if (this.#ids.size > MAX_REMEMBERED) this.#ids.delete(this.#ids.values().next().value as string);
    return id;
  }
}
