import { bytesOf, indent } from '../../common/element-line.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Query } from '../../protocol/seeing-link.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { counted, fitting, gapNotes, headerOf, textOf } from './lines.ts';

const QUERY_BYTES = 2000;
const NEAREST = 5;

function parseQuery(written: string): Query {
  const text = written.trim();
  if (!text) throw new Refusal('INVALID_ARGUMENT', 'query is blank. Give words, or a /regex/.');
  const [, pattern, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(text) ?? [];
  return pattern ? { pattern, flags } : { words: text };
}

/** The lines of the whole page that match, best first. */
export async function find(tab: LeasedTab, query: string, target: string | undefined): Promise<string[]> {
  const found = await tab.send('see.search', {
    query: parseQuery(query),
    target: target === undefined ? undefined : tab.target(target),
  });
  const ranked = found.matches.sort((one, other) => other.score - one.score);
  const matches = found.total > 0 ? ranked.filter(({ score }) => score >= 1) : ranked.slice(0, NEAREST);
  const notes = [
    ...(found.complete ? [] : ['note: the page is too large to search to its end. Search a region with target.']),
    ...gapNotes(found),
  ];
  const given = new Set<string>();
  const entries = matches.map(({ lines, where }) =>
    lines
      .filter(({ document, key }) => !given.has(document + key) && given.add(document + key))
      .map((line) => indent(line.depth) + textOf(tab, line) + (where && line.depth === 0 ? ` (${where})` : ''))
      .join('\n'),
  );
  const shown = fitting(entries, QUERY_BYTES - 200 - bytesOf([headerOf(tab), ...notes].join('\n')));
  const rest = found.total > shown.length ? `; the best ${shown.length} follow. Narrow the query for the rest` : '';
  const scope = notes.length > 0 ? ' in what could be searched' : '';
  const summary =
    found.total > 0
      ? `note: ${counted(found.total, 'match', 'matches')}${rest}.`
      : `note: no match for ${quote(query, 40)}${scope}.${shown.length > 0 ? ' The nearest:' : ''}`;
  return [summary, ...shown.filter(Boolean), ...notes];
}
