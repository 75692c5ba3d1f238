// A routine's step that saves a whole table.
import { setTimeout as delay } from 'node:timers/promises';
import { originOf } from '../../common/addresses.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { parseTarget } from '../../common/targets.ts';
import type { StepOf } from '../../protocol/routine.ts';
import { MAX_TABLE_ROWS } from '../../protocol/tools/table.ts';
import { saveTable } from '../table/save.ts';
import { summaryOf } from '../table/wording.ts';
import type { StepContext, Taken } from './input-step.ts';

const RETRY_MS = 250;

/** It is verified only if the file holds the whole table, or as many rows as the step asks for. */
export async function takeTable(
  step: StepOf<'table'>,
  { tab, sites, timeoutMs, approval }: StepContext,
): Promise<Taken> {
  const { file, table: shape, maxRows = MAX_TABLE_ROWS } = step;
  refuseIf(step.next && parseTarget(step.next).by === 'ref', 'A ref does not last. Give next as text=… or css=….');
  const next = step.next ? tab.target(step.next) : undefined;
  for (const deadline = performance.now() + timeoutMs; ; await delay(RETRY_MS)) {
    if (!sites.includes(originOf(tab.url))) throw new Refusal('ORIGIN_DENIED', "The tab has left the routine's sites.");
    try {
      const saved = await saveTable(tab, { shape, next, file, maxRows, approval });
      const isDone = saved.ending.isComplete || (step.maxRows !== undefined && saved.ending.isAtMaxRows);
      return { outcome: isDone ? 'verified' : 'failed', detail: summaryOf(saved) };
    } catch (error) {
      // The page may still be drawing its table.
      if (!(error instanceof Refusal) || error.code !== 'NOT_FOUND' || performance.now() > deadline) throw error;
    }
  }
}
