import { quote } from '../../runtime/common/quote.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import type { Phrase, Withheld } from '../../runtime/protocol/acting-link.ts';

const plainly = (phrase: Phrase): string =>
  phrase
    .map((part) => (typeof part === 'string' ? part : 'role' in part ? `${part.role} ${quote(part.name, 80)}` : ''))
    .join('');

/** A refusal that names elements, so that a step's answer can give their refs. */
export class Withholding extends Refusal {
  readonly withheld: Withheld;

  constructor(withheld: Withheld) {
    super(withheld.code, plainly(withheld.why));
    this.withheld = withheld;
  }
}

export function withheldBy(error: unknown): Withheld {
  if (error instanceof Withholding) return error.withheld;
  const { code, message } = Refusal.from(error);
  return { code, why: [message] };
}

/** The document went away under a call. */
export class DocumentGone extends Refusal {
  constructor() {
    super('STALE_REF', 'The page has changed to another document. Observe again.');
  }
}
