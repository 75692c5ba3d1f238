import { termsOf } from './terms.ts';

/** Words with which people put a question, whatever it is about. */
const MANNER_OF_ASKING = new Set(
  termsOf(`between difference explain find get give given go happen kind know look make mean need no none not possible put
  say see set show tell thing use want way without work`),
);

/** The terms of a question, each weighed by how rare it is in what is searched. */
export class Question {
  readonly terms: Set<string>;
  readonly #stems = new Map<string, string>();
  readonly #weights = new Map<string, number>();
  readonly #compounds = new Map<string, string[]>();
  #total = 1;

  constructor(text: string) {
    this.terms = new Set(this.termsOf(text));
    const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
    for (const [index, word] of words.slice(1).entries()) {
      const parts = this.termsOf(`${words[index]} ${word}`);
      const [whole] = this.termsOf(words[index] + word);
      if (whole && parts.length === 2) this.#compounds.set(whole, parts);
    }
  }

  /** Where the text has "returncode" and the question "return code", the text has both of its words. */
  termsOf(text: string): string[] {
    return termsOf(text, this.#stems).flatMap((term) => this.#compounds.get(term) ?? term);
  }

  emphasisOf(term: string): number {
    return MANNER_OF_ASKING.has(term) ? 0.3 : 1;
  }

  /** `found` has the question's terms in each passage that has any. */
  weigh(found: string[][], passages: number): void {
    for (const term of this.terms) {
      const frequency = found.filter((terms) => terms.includes(term)).length;
      this.#weights.set(term, this.emphasisOf(term) * Math.log(1 + passages / (frequency || 1)));
    }
    this.#total = [...this.#weights.values()].reduce((sum, weight) => sum + weight, 0) || 1;
  }

  /** How much of the question a text has, from 0 to 1. */
  shareIn(text: string): number {
    return (
      [...new Set(this.termsOf(text))].reduce((sum, term) => sum + (this.#weights.get(term) ?? 0), 0) / this.#total
    );
  }
}
