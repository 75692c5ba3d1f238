// The input that reading a table takes. The person is asked once, for all of it.
import type { Approval } from '../../../machines/effects.ts';
import { originOf } from '../../common/addresses.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Ready } from '../../protocol/acting-link.ts';
import type { Batch } from '../../protocol/table-link.ts';
import type { Named } from '../../protocol/target.ts';
import { sayStep } from '../act/for-person.ts';
import { approveOrdinary, askRisky } from '../shared/approval.ts';
import type { ActionReport, LeasedTab } from '../shared/leased-tab.ts';
import { done } from '../shared/task.ts';

export interface PagingTerms {
  /** The model named the next control. */
  isNextGiven: boolean;
  /** In a routine, the run's. Then nobody is asked. */
  approval?: Approval;
}

export class Paging {
  readonly tab: LeasedTab;
  readonly #terms: PagingTerms;
  #approval: Approval | undefined;

  constructor(tab: LeasedTab, terms: PagingTerms) {
    this.tab = tab;
    this.#terms = terms;
    this.#approval = terms.approval;
  }

  press(control: Named, which: 'next' | 'back'): Promise<ActionReport> {
    return this.tab.act({
      kind: 'click',
      step: () => ({ action: 'click', target: { by: 'ref', handle: control.handle }, values: [] }),
      approve: (risky, signal) => (risky ? this.#approveRisk(risky, which, signal) : this.#approve(signal, control)),
    });
  }

  /** A probe only looks at the table's end and scrolls back, so like any other look it needs no question. */
  async take(mode: Exclude<Batch['next'], 'end'>, limit: number): Promise<Batch> {
    const { tab } = this;
    if (mode === 'more') return tab.send('table.take', { mode, limit });
    let batch: Batch | undefined;
    let fault: unknown;
    const { code = 'UNAVAILABLE', detail } = await tab.act({
      kind: 'scroll',
      approve: async (_, signal) => (mode === 'probe' && !this.#approval ? { by: 'policy' } : this.#approve(signal)),
      prepare: async () => ({ target: null, origin: originOf(tab.url), checks: ['origin'], risk: null }),
      async dispatch(signal) {
        try {
          batch = await tab.send('table.take', { mode, limit }, signal);
        } catch (error) {
          fault = error;
          throw error;
        }
        return batch.rows.length > 0
          ? done('scroll', 'rows came')
          : { finding: 'nothing', evidence: 'scroll', detail: [] };
      },
    });
    if (batch) return batch;
    throw fault instanceof Refusal ? fault : new Refusal(code, detail);
  }

  async #approve(signal: AbortSignal, control?: Named): Promise<Approval> {
    if (this.#approval) return this.#approval;
    const name = quote(control?.name ?? '', 80);
    const request = control?.name
      ? {
          en: `page through a table with ${name}, and save its rows`,
          zh: `用 ${name} 逐页翻阅一个表格，并保存其中的行`,
        }
      : { en: 'scroll and page through a table, and save its rows', zh: '滚动并逐页翻阅一个表格，并保存其中的行' };
    const approval = await approveOrdinary(this.tab, originOf(this.tab.url), [request], signal);
    // A setting or a wider grant is looked up afresh for each step, since the person may take it back.
    if (approval.by === 'person') this.#approval = { by: 'batch', grant: approval.grant };
    return approval;
  }

  /** What Reins picked by itself is no pager if it looks risky. What the model named is the person's to allow. */
  async #approveRisk(risky: Ready, which: 'next' | 'back', signal: AbortSignal): Promise<Approval> {
    if (which === 'next' && this.#terms.isNextGiven && !this.#terms.approval)
      return askRisky(this.tab, sayStep('click', [], { element: risky.target }), risky, signal);
    throw new Refusal('SIDE_EFFECT', `It looks like ${risky.risk}, not like a pager. Give the pager as next.`);
  }
}
