// A server often turns a form down with status 200: it sends the form again, with an error on it.

import { quote } from '../../../runtime/common/quote.ts';
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import type { Submission } from '../../../runtime/protocol/page-link.ts';
import { clearestOf, complaintsShown } from './complaints.ts';
import { textOf } from './shown-text.ts';
import type { Watch } from './watch.ts';
import { tellsOfError } from './wording.ts';

function fieldNamesOf(form: Element): string {
  const fields = form.querySelectorAll<HTMLInputElement>('input:not([type=hidden]), select, textarea');
  return [...new Set([...fields].slice(0, 100).map(({ name, id }) => name || id))].join();
}

/** Tells the worker what this page was like, if it is leaving because the step sent something. */
export function noteDeparture(watch: Watch, { formData }: NavigateEvent): void {
  if (!watch.hasSent && !formData) return;
  const submitted = watch.events.find(({ type }) => type === 'submit')?.target as Element | undefined;
  const form = submitted ?? watch.target?.closest('form') ?? undefined;
  const submission: Submission = {
    path: location.pathname,
    fields: form ? fieldNamesOf(form) : '',
    // What a search finds may be about errors, so only what is marked as one counts there.
    writes: formData !== null || watch.work.requests.wrote,
    entries: watch.entries,
    complaints: complaintsShown(form, watch.entries).map(({ text }) => text),
  };
  reinsSentinel.tell({ notice: 'submitted', submission });
}

/** Asked of the page that a submission led to. Null if it shows no error that is about the submission. */
export function judgeSubmission({ path, fields, writes, entries, complaints: before }: Submission): Finding | null {
  const form = fields
    ? [...document.querySelectorAll('form')].find((each) => fieldNamesOf(each) === fields)
    : undefined;
  const shown = complaintsShown(writes ? form : undefined, entries);
  const fresh = clearestOf(shown.filter(({ text }) => !before.includes(text)));
  const says = (finding: Finding['finding'], intro: string, text: string): Finding => ({
    finding,
    evidence: 'validation',
    detail: [`${intro} ${quote(text, 160)}`],
  });

  if (form || path === location.pathname) {
    const intro = `the ${form ? 'form' : 'page'} came back, and`;
    if (fresh?.signs === 'colour') return says('unknown', `${intro} says in red`, fresh.text);
    if (fresh) return says('mismatch', `${intro} says`, fresh.text);
    // It may be the answer again, or a notice that always stands there.
    const repeated = form && writes && shown.find(({ signs }) => signs === 'several');
    return repeated ? says('unknown', `${intro} still says`, repeated.text) : null;
  }
  if (!writes) return null;
  // On another page, an error may be about anything.
  const heading = textOf(document.querySelector('h1') ?? new Text());
  const text = [fresh?.text ?? '', heading].find(
    (each) => tellsOfError(each) && !entries.some((entry) => each.includes(entry)),
  );
  return text ? says('unknown', 'the page says', text) : null;
}

export function statusOfDocument(): number {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return entry?.responseStatus ?? 0;
}
