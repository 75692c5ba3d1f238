import { quote } from '../../../runtime/common/quote.ts';
import type { Query } from '../../../runtime/protocol/seeing-link.ts';
import { PageRefusal } from '../refusal.ts';
import { fold } from './shortlist.ts';

export interface Matcher {
  /** Folded words that every full match has. */
  words: string[];
  /** The share of the query that the text has. */
  share(text: string): number;
  indexIn(text: string): number;
}

export function matcherFor(query: Query): Matcher {
  return 'words' in query ? wordMatcher(query.words) : patternMatcher(query.pattern, query.flags);
}

function wordMatcher(text: string): Matcher {
  const words = fold(text)
    .split(/\s+/)
    .map((word) => word.replace(/^["'“]+|["'”?,]+$/g, '') || word)
    .filter(Boolean);
  const phrase = words.join(' ');
  return {
    words,
    share(each) {
      const folded = fold(each);
      if (folded.includes(phrase))
        return folded === phrase ? 3 : folded.includes(`${phrase} `) || folded.endsWith(phrase) ? 2.5 : 2;
      return words.filter((word) => folded.includes(word)).length / words.length;
    },
    indexIn: (each) => [phrase, ...words].map((word) => fold(each).indexOf(word)).find((index) => index >= 0) ?? 0,
  };
}

/** RE2 takes time in proportion to the text, whatever the pattern, where the built-in engine can hang the tab. */
function patternMatcher(pattern: string, flags: string): Matcher {
  const { RE2JS } = reinsLibraries;
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern), flags.includes('i') ? RE2JS.CASE_INSENSITIVE : 0);
    const indexIn = (text: string): number => {
      const matcher = compiled.matcher(text);
      return matcher.find() ? matcher.start() : -1;
    };
    return { words: literalsIn(pattern), share: (text) => Number(indexIn(text) >= 0), indexIn };
  } catch (error) {
    const advice = 'Correct it (lookaround and backreferences are not supported), or search by words.';
    throw new PageRefusal('INVALID_ARGUMENT', `The regex is not valid: ${quote((error as Error).message)}. ${advice}`);
  }
}

/** The runs of letters and digits that a pattern cannot match without, where that is plain to see. */
function literalsIn(pattern: string): string[] {
  if (/[|(]|\\[pPuxQ\d]|\[[^\]]*[[\\]/.test(pattern)) return [];
  return (
    fold(pattern.replace(/\\.|\[.[^\]]*\]/g, ' ').replace(/.(?:[?*]|\{[^}]*\})/gu, ' ')).match(/[\p{L}\d]{2,}/gu) ?? []
  );
}
