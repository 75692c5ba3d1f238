// Sends a sheet's rows one after another, and none twice.
import type { RefusalCode } from '../../runtime/common/refusal.ts';
import type { RunReport } from '../../runtime/protocol/routine.ts';
import type { Ledger } from './ledger.ts';
import type { RowKeys } from './row-keys.ts';

const FAILURES_IN_A_ROW = 3;

/** These are about the person or the browser, and would be the same for the next row. */
const ENDS_THE_RUN: RefusalCode[] = [
  'INTERRUPTED',
  'REVOKED',
  'CANCELLED',
  'APPROVAL_DENIED',
  'NO_BROWSER',
  'VERSION_MISMATCH',
  'UNAVAILABLE',
];

export interface KeyedRow extends RowKeys {
  number: number;
  inputs: ReadonlyMap<string, string>;
}

export interface RowResult {
  row: number;
  /** failed and pending rows were not sent, and the next run takes them. */
  outcome: 'verified' | 'uncertain' | 'failed' | 'pending';
  /** An earlier run sent it. */
  earlier?: boolean;
  detail?: string;
  values?: Record<string, string>;
}

export interface Sender {
  /** Runs the routine for a row, calling `noteSending` before it may leave. Gives no outcome if the answer was lost. */
  send(row: KeyedRow, noteSending: () => void): Promise<Omit<RunReport, 'outcome'> & Partial<RunReport>>;
  /** After each row. `left` is how many are still to be sent. */
  onRow(result: RowResult, left: number): void;
  /** Once it aborts, no further row leaves. */
  stopping: AbortSignal;
}

const CUT_SHORT = 'The run was cut short after this row may have been sent.';
const REWRITTEN =
  'A row was sent that differs only in how a number, date or tick is written, as a spreadsheet may change that.';

export class SheetRun {
  /** In the order of the rows, and always up to date. */
  readonly results: RowResult[];
  readonly #rows: KeyedRow[];
  readonly #ledger: Ledger;

  /** `again` forgets that these rows were sent, so a run that is cut short goes on without it. */
  constructor(rows: KeyedRow[], ledger: Ledger, again: boolean) {
    this.#rows = rows;
    this.#ledger = ledger;
    if (again) ledger.note(rows.filter(({ key }) => ledger.get(key)).map(({ key }) => ({ key, state: 'unsent' })));
    const sent = again ? new Set() : ledger.looseKeys();
    this.results = rows.map(({ number: row, key, looseKey, formerKeys }) => {
      const entry = ledger.get(key);
      // 007 and 7 may be one row or two. Only the person knows.
      if (!entry && [looseKey, ...formerKeys].some((each) => sent.has(each)))
        return { row, outcome: 'uncertain', earlier: true, detail: REWRITTEN };
      if (!entry) return { row, outcome: 'pending' };
      if (entry.state === 'verified') return { row, outcome: 'verified', earlier: true, values: entry.values };
      return { row, outcome: 'uncertain', earlier: true, detail: entry.cause ?? CUT_SHORT, values: entry.values };
    });
  }

  /** Gives why it stopped early, if it did. */
  async run(sender: Sender): Promise<string | undefined> {
    let left = this.results.filter(({ outcome }) => outcome === 'pending').length;
    let failures = 0;
    for (const [index, row] of this.#rows.entries()) {
      if (this.results[index]?.outcome !== 'pending') continue;
      if (sender.stopping.aborted) return 'It was interrupted.';
      if (failures >= FAILURES_IN_A_ROW) return `${failures} rows failed one after another.`;
      const { result, code } = await this.#send(row, sender);
      const endsTheRun = ENDS_THE_RUN.some((each) => each === code);
      // Nothing is wrong with a row that was only in the way of a Stop.
      if (!endsTheRun || result.outcome !== 'failed') {
        this.results[index] = result;
        sender.onRow(result, --left);
      }
      if (endsTheRun) return sender.stopping.aborted ? 'It was interrupted.' : result.detail;
      failures = result.outcome === 'verified' ? 0 : failures + 1;
    }
    return undefined;
  }

  async #send(row: KeyedRow, sender: Sender): Promise<{ result: RowResult; code: RefusalCode | undefined }> {
    const { key, looseKey, number } = row;
    const ledger = this.#ledger;
    let isOpen = true;
    const report = await sender.send(row, () => {
      if (!isOpen || sender.stopping.aborted) throw new Error('The run is stopping.');
      ledger.note([{ key, looseKey, state: 'sending' }]);
    });
    isOpen = false;
    const { cause, values, code } = report;
    const outcome = report.outcome ?? (ledger.get(key) ? 'uncertain' : 'stopped');
    if (outcome !== 'stopped') ledger.note([{ key, looseKey, state: outcome, cause, values }]);
    else if (ledger.get(key)) ledger.note([{ key, state: 'unsent' }]);
    return {
      result: { row: number, outcome: outcome === 'stopped' ? 'failed' : outcome, detail: cause, values },
      code,
    };
  }
}
