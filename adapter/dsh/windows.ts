import type { Language } from '../../runtime/common/languages.ts';
import type { WindowReport } from './web-link.ts';

const MAX_WINDOWS = 100;

export const SILENT_WINDOWS =
  "DSH's page does not tell Reins which conversation is in view, so a switch could not end control, and the person's " +
  'tabs are off limits. Browser "own" still works. They can reload DSH at its 127.0.0.1 address, upgrade Reins, or ' +
  "set requireVisible: false in the plugin's config.";

/** The DSH windows that are open, side panels among them. The one last focused decides which conversation is visible. */
export class Windows {
  /** `undefined` until a window reports, as in headless DSH, and `null` when it shows no conversation. */
  shown: string | null | undefined;
  #reports: WindowReport[] = [];
  #personWroteInPage = false;

  get language(): Language | undefined {
    return this.#reports[0]?.language;
  }

  /** The person is at a DSH page that does not report, so a switch of conversation would go unnoticed. */
  get areSilent(): boolean {
    return this.#personWroteInPage && this.shown === undefined;
  }

  noteMessageFromPage(): void {
    this.#personWroteInPage = true;
  }

  report(report: WindowReport): void {
    const reports = this.#reports.map((other) => (other.window === report.window ? report : other));
    if (!reports.includes(report)) reports.push(report);
    this.#decide(reports.toSorted((a, b) => b.focusedAt - a.focusedAt).slice(0, MAX_WINDOWS));
  }

  close(window: string): void {
    this.#decide(this.#reports.filter((report) => report.window !== window));
  }

  #decide(reports: WindowReport[]): void {
    this.#reports = reports;
    // Closing the last window is no switch: the conversation that was showing carries on.
    if (reports[0]) this.shown = reports[0].conversation;
  }
}
