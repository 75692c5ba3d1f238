// A read step finds its value by the words around it.
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { escapeForPattern, wholeWords } from '../../common/whole-words.ts';
import { literal, type Part, partsOf, placeholder } from '../../policy/routines/template.ts';
import type { StepOf } from '../../protocol/routine.ts';

type ReadStep = StepOf<'read'>;

export interface Shown {
  url: string;
  text: string;
}

const MAX_VALUE = 300;
const WORDS_BEFORE = 3;

const spaced = (text: string): string => text.split(/\s+/).map(escapeForPattern).join('\\s*');

/** The source of a regular expression that captures the value. Any other input in the pattern stays a part by itself. */
export function patternSource({ name, from, pattern }: ReadStep): Part[] {
  const parts = partsOf(pattern);
  return parts.map((part, index) => {
    if (typeof part === 'string') return from === 'url' ? escapeForPattern(part) : spaced(part);
    if (part.name !== name) return part;
    if (from === 'url') return '([^/?&#]+)';
    return `([^\\t\\n]{1,${MAX_VALUE}}?)${index === parts.length - 1 ? ' *(?:\\t|$)' : ''}`;
  });
}

/** Each different value that stands where the pattern says. The step's inputs are filled in already. */
export function valuesIn(step: ReadStep, { url, text }: Shown): string[] {
  const matches = (step.from === 'url' ? url : text).matchAll(new RegExp(patternSource(step).join(''), 'gmu'));
  return [...new Set([...matches].map(([, value = '']) => value.trim()).filter(Boolean))];
}

function patternsInAddress(name: string, value: string, url: string): string[] {
  const { pathname, search, hash } = new URL(url);
  const source = `(?:/[^/?#\\d]+/|[?&][^=&#]+=)(?=${escapeForPattern(value)}(?![^/?&#]))`;
  return [...(pathname + search + hash).matchAll(new RegExp(source, 'gu'))].map(
    ([before]) => literal(before) + placeholder(name),
  );
}

/** The words nearest to a value, up to the first that has a number, which will be another next time. */
function patternAt(name: string, before: string, after: string, write: (text: string) => string): string | undefined {
  const isStable = (word: string): boolean => !/\d/.test(word.replace(/\{\{.*?\}\}/g, ''));
  const words = write(before).match(/(?:\{\{.*?\}\}|\S)+\s*/g) ?? [];
  const stable = words.slice(words.findLastIndex((word) => !isStable(word)) + 1).slice(-WORDS_BEFORE);
  // Another sentence, or another line, may change by itself.
  const start = stable.slice(0, -1).findLastIndex((word) => /[.!?]\s+$|[\n\t]/.test(word)) + 1;
  const lead = stable.slice(start).join('').replace(/\s+/g, ' ');
  const [next = ''] = /^(?: *(?:\{\{.*?\}\}|\p{L}+|[^\s\d]))/u.exec(write(after)) ?? [];
  return lead ? lead + placeholder(name) + next : undefined;
}

/**
 * The step that reads this value from the page as it is now. `written` may give the words around it, as in
 * `Order {17}`. `write` puts inputs in place of their values, and `bind` undoes that.
 */
export function readStepFor(
  name: string,
  written: string,
  shown: Shown,
  { write, bind }: { write(text: string): string; bind(step: ReadStep): ReadStep },
): ReadStep {
  const [, lead = '', value = written.trim(), tail = ''] = /^([^{}]*)\{([^{}]+)\}([^{}]*)$/.exec(written) ?? [];
  const reads = (step: ReadStep): boolean => valuesIn(bind(step), shown).join('\n') === value;
  const stepWith =
    (from: ReadStep['from']) =>
    (pattern: string): ReadStep => ({ action: 'read', name, from, pattern });

  const inAddress = lead ? [] : patternsInAddress(name, value, shown.url).map(stepWith('url')).filter(reads);
  if (inAddress.length === 1) return inAddress[0] as ReadStep;
  const { text } = shown;
  const around = new RegExp(`(?<=${spaced(lead)})${wholeWords(value)}(?=${spaced(tail)})`, 'gu');
  const places = [...text.matchAll(around)].slice(0, 50).map(({ index }) => {
    const end = index + value.length;
    return patternAt(name, text.slice(Math.max(0, index - MAX_VALUE), index), text.slice(end, end + MAX_VALUE), write);
  });
  if (places.length === 0)
    throw new Refusal(
      'NOT_FOUND',
      `The page does not show ${quote(value)} for the output ${quote(name)}. Save while it does.`,
    );
  const [step, ...others] = [...new Set(places.flatMap((pattern) => pattern ?? []))]
    .map(stepWith('page'))
    .filter(reads);
  // A long value that is shown twice is the same thing twice. A short one may be there by chance.
  refuseIf(
    !step || (others.length > 0 && value.length < 4),
    `It is not clear where to read the output ${quote(name)}. Give the words before it too, with the value in braces, as in "Order {${value.slice(0, 40)}}".`,
  );
  return step as ReadStep;
}
