import { setImmediate } from 'node:timers/promises';
import MiniSearch from 'minisearch';
import { type Passage, passagesOf, sentencesOf, withoutLinks } from './passages.ts';
import { Question } from './question.ts';

export interface Answer extends Passage {
  /** Which of the documents it is from. */
  source: number;
  /** Its number among all the passages. */
  place: number;
}

export interface Ranking {
  /** Best first. */
  answers: Answer[];
  /** False if they are only the nearest. */
  answered: boolean;
  /** The characters that were searched. */
  length: number;
}

const CANDIDATES = 40;
/** The share of a question's weight that a passage must have to count as an answer. */
const ENOUGH = 0.4;
/** Passages that score below this share of the best one are left out. */
const FLOOR = 0.25;
/** A heading with this share of the question is that question, and its section the answer. */
const SAME_TOPIC = 0.5;
const REFERS_BACK = /^(?:(?:It|This|These|They|That|Such|However|Otherwise|Instead)\b|[这它该此])/;
const WHOLE_UP_TO = 420;
/** Passages after these are trimmed harder, to leave room for more of them. */
const LEADING = 2;

/** The passages that answer a question: BM25 finds them, and their best sentence orders and trims them. */
export async function rank(documents: string[], asked: string): Promise<Ranking> {
  const question = new Question(asked);
  const index = new MiniSearch({
    fields: ['text', 'heading'],
    tokenize: (text) => question.termsOf(text),
    processTerm: (term) => question.terms.has(term) && term,
  });
  const passages: Answer[] = [];
  let length = 0;
  for (const [source, markdown] of documents.entries()) {
    const titles = new Set(markdown.match(/(?<=^#{1,6} ).*/gm)?.map(lettersOf));
    for (const passage of passagesOf(markdown)) {
      const text = withoutLinks(passage.text);
      length += text.length;
      // A table of contents has the words of every question and the answer to none.
      if (text.length < 200 && passage.trail.length < 3 && /^[*\d]/.test(text) && titles.has(lettersOf(text))) continue;
      index.add({ id: passages.length, text, heading: contextOf(passage) });
      // The broker must stay free to pass on a Stop.
      if (passages.push({ ...passage, source, place: passages.length }) % 100 === 0) await setImmediate();
    }
  }
  const results = index.search([...question.terms].join(' '), {
    boost: { heading: 0.6 },
    bm25: { k: 1.2, b: 0.45, d: 0.5 },
    boostTerm: (term) => question.emphasisOf(term),
    tokenize: (terms) => terms.split(' '),
  });
  question.weigh(
    results.map(({ terms }) => terms),
    passages.length,
  );

  const scores = new Map<Answer, number>();
  let answered = false;
  for (const { id, score, terms } of results.slice(0, CANDIDATES)) {
    const passage = passages[id] as Answer;
    const plain = withoutLinks(passage.text);
    const bestSentence = Math.max(...sentencesOf(plain).map((sentence) => question.shareIn(sentence)));
    const covers = question.shareIn(`${plain} ${contextOf(passage)}`);
    // MiniSearch multiplies by the number of terms that matched, which favours long passages of common words.
    scores.set(passage, (score / terms.length) * (0.3 + bestSentence / 2 + covers));
    answered ||= covers >= ENOUGH;
  }
  if (answered) addSections(scores, passages, question);
  addFollowUps(scores, passages);
  const ranked = [...scores].sort(([, one], [, other]) => other - one);
  const good = ranked.filter(([, score]) => score >= FLOOR * (ranked[0]?.[1] ?? 0)).map(([passage]) => passage);
  const nearest = good.length > 0 ? good : passages.filter(({ text }) => text.length > 40).concat(passages);
  const answers = distinct(answered ? good : nearest.slice(0, 3), question).map((each, order) =>
    trimmed(each, question, order < LEADING),
  );
  return { answers, answered, length };
}

const lettersOf = (text: string): string => withoutLinks(text).replace(/\P{L}/gu, '');

function contextOf({ trail, columns }: Passage): string {
  return [...trail.slice(-2), columns ?? ''].join(' ');
}

/** What stands under a heading that asks the question answers it, often in quite other words. */
function addSections(scores: Map<Answer, number>, passages: Answer[], question: Question): void {
  for (const [passage, score] of [...scores].sort(([, one], [, other]) => other - one).slice(0, 4)) {
    const share = question.shareIn(passage.trail.at(-1) ?? '');
    if (share < SAME_TOPIC) continue;
    const isInSection = (place: number): boolean => passages[place]?.trail.join() === passage.trail.join();
    let start = passage.place;
    while (isInSection(start - 1)) start--;
    for (let step = 0; step < 6 && isInSection(start + step); step++) {
      const each = passages[start + step] as Answer;
      scores.set(each, Math.max(scores.get(each) ?? 0, score * share * 0.95 * 0.85 ** step));
    }
  }
}

/** The answer often comes just after the passage that has the question's words: in its list, or in a "This …". */
function addFollowUps(scores: Map<Answer, number>, passages: Answer[]): void {
  const isItem = ({ text }: Answer): boolean => /^(?:\*|\d+\.) /.test(text);
  for (const [lead, score] of [...scores].sort(([, one], [, other]) => other - one).slice(0, 3)) {
    if (isItem(lead) || lead.columns) continue;
    for (const [step, next] of passages.slice(lead.place + 1, lead.place + 7).entries()) {
      const goesOn = isItem(next) || (step === 0 && REFERS_BACK.test(next.text));
      if (!goesOn || next.source !== lead.source || next.trail.join() !== lead.trail.join()) break;
      scores.set(next, Math.max(scores.get(next) ?? 0, score * 0.9 ** (step + 1)));
    }
  }
}

/** Of a long passage, the sentences that bear on the question, each with the next, which often holds the answer. */
function trimmed(answer: Answer, question: Question, leads: boolean): Answer {
  const plain = withoutLinks(answer.text);
  if (
    plain.length <= (leads ? WHOLE_UP_TO : WHOLE_UP_TO / 2) ||
    plain.includes('```') ||
    question.shareIn(answer.trail.at(-1) ?? '') >= SAME_TOPIC
  ) {
    const linked = withoutLinks(answer.text, (text) => question.shareIn(text) >= 0.25);
    return { ...answer, text: linked.length - plain.length > 120 ? plain : linked };
  }
  const sentences = sentencesOf(plain);
  const shares = sentences.map((sentence) => question.shareIn(sentence));
  const best = Math.max(...shares);
  const isKept = (index: number): boolean => [index, index - 1].some((each) => (shares[each] ?? -1) >= best / 3);
  const kept = sentences.map((sentence, index) =>
    isKept(index) ? sentence : index === 0 || isKept(index - 1) ? '… ' : '',
  );
  return { ...answer, text: kept.join('').trim() };
}

/** Drops a passage that says what an earlier one said. One with another number says something else. */
function distinct(answers: Answer[], question: Question): Answer[] {
  const said: Set<string>[] = [];
  return answers.filter(({ text }) => {
    const terms = new Set(question.termsOf(withoutLinks(text)));
    const repeats = (earlier: Set<string>): boolean => {
      const others = [...terms].filter((term) => !earlier.has(term));
      return others.length <= 0.08 * terms.size && !others.some((term) => /\d/.test(term) || question.terms.has(term));
    };
    return !said.some(repeats) && said.push(terms) > 0;
  });
}
