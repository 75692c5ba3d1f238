import { asText, bytesOf } from '../../common/element-line.ts';
import { logUnless } from '../../common/log.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Target } from '../../protocol/target.ts';
import { moreLine } from '../observe/cursors.ts';
import { clipBytes, counted, gapNotes, headerOf } from '../observe/lines.ts';
import { SiteMemory } from '../observe/site-memory.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { Reply } from '../shared/reply.ts';
import { type Answer, rank } from './rank.ts';
import { type Part, readingOf } from './reading.ts';

const DEFAULT_CHARS = 8000;
const SOONER_CHARS = 3000;
const LARGE_CHARS = 20_000;
/** Whatever `maxChars` says: some MCP clients refuse a result over 1 MB, and JSON adds escapes. */
const MAX_BYTES = 800_000;
const QUERY_BYTES = 2000;
/** A shorter page gets a shorter answer. */
const QUERY_SHARE = 0.07;
const LEAST_QUERY_CHARS = 1000;
const CURSOR_CHARS = 60;
const TOO_LARGE = 'note: the page is too large to read to its end. Read a region with target.';

/** Quotes the lines that could pass for ours. */
function guarded(markdown: string): string {
  let inCode = false;
  const lines = markdown.split('\n').map((line) => {
    if (/^\s*(?:```|~~~~)$/.test(line)) inCode = !inCode;
    // Lines of JSON, YAML and patches start with these marks, and quoting would spoil them. What follows still counts.
    const unmarked = line.replace(/^[ \t]*[+"-] */, '');
    return inCode && asText(unmarked) === unmarked ? line : asText(line);
  });
  return lines.join('\n');
}

/** The page, or a region of it, as Markdown. */
export async function readPage(tab: LeasedTab, part: Part, maxChars: number | undefined): Promise<Reply> {
  const { target } = part;
  const { markdown, complete, trimmed, undrawn, loading, notes: own } = await readingOf(tab, part, !target);
  const sites = SiteMemory.at(tab.call.access.home);
  const isLarge = !target && markdown.length > LARGE_CHARS;
  const sooner = isLarge && maxChars === undefined && sites.runsLarge(tab.url);
  if (isLarge) sites.noteLarge(tab.url);
  const notes = [
    ...own,
    trimmed && 'note: only the main content; target "css=body" reads all.',
    sooner && 'note: cut sooner, as pages on this site proved large. maxChars gives more.',
    !complete && TOO_LARGE,
    // A frame that was not read says so in its place.
    ...gapNotes({ undrawn, loading, unread: [] }),
    !markdown && !loading && own.length === 0 && 'note: there is no text to read here.',
  ].filter((note) => note !== false);
  return portion(tab, guarded(markdown), notes, maxChars ?? (sooner ? SOONER_CHARS : DEFAULT_CHARS), maxChars);
}

/** The start of a text, ending between blocks where it can, and a cursor to the rest. */
function portion(tab: LeasedTab, text: string, notes: string[], chars: number, chosen: number | undefined): Reply {
  const asked = text.slice(0, chars);
  const limit = bytesOf(asked) > MAX_BYTES ? clipBytes(asked, MAX_BYTES).length : chars;
  const head = [headerOf(tab), ...notes].join('\n');
  if (head.length + text.length < limit) return { lines: text.trim() ? [head, text.trimEnd()] : [head] };
  const room = Math.max(80, limit - head.length - CURSOR_CHARS);
  const start = text.slice(0, room).replace(/[\ud800-\udbff]$/, '');
  const breaks = [start.lastIndexOf('\n\n'), start.lastIndexOf('\n'), start.lastIndexOf(' ')];
  const end = text.length <= room ? text.length : (breaks.find((index) => index > room / 2) ?? start.length);
  const remainder = text.slice(end).replace(/^(\n+| )/, '');
  // What was the middle of a line now starts one.
  const rest = text[end] === '\n' ? remainder : remainder.replace(/^.*/, asText);
  const lines = [head, text.slice(0, end)];
  const next = (later: LeasedTab, maxChars = chosen): Reply =>
    portion(later, rest, [], maxChars ?? DEFAULT_CHARS, maxChars);
  if (rest) lines.push(moreLine(tab, `${rest.length} more characters`, next));
  return { lines };
}

/** Only the passages that answer, from one tab or several. */
export async function readAnswers(
  tabs: [LeasedTab, ...LeasedTab[]],
  query: string,
  part: Part,
  maxChars: number | undefined,
): Promise<Reply> {
  if (!query.trim()) throw new Refusal('INVALID_ARGUMENT', 'query is blank. Give a question or some words.');
  const [tab, ...others] = tabs;
  const readings = await Promise.all([
    readingOf(tab, part, false),
    ...others.map((other) =>
      readingOf(other, {}, false).catch(logUnless(['pageGone', 'refused', 'disconnected'], 'read another tab')),
    ),
  ]);
  const { answers, answered, length } = await rank(
    readings.map((reading) => reading?.markdown ?? ''),
    query,
  );
  const unread = tabs.filter((_, index) => !readings[index]).map(({ id }) => id);
  const notes = [
    ...readings[0].notes,
    readings.some((reading) => reading?.complete === false) && TOO_LARGE,
    ...gapNotes({
      unread: readings.flatMap((reading) => reading?.unread ?? []),
      undrawn: readings.flatMap((reading) => reading?.undrawn ?? []),
      loading: readings[0].loading,
    }),
    unread.length > 0 && `note: could not read ${unread.join(', ')}.`,
    !answered && `note: no passage answers ${quote(query, 60)}.${answers.length > 0 ? ' The nearest:' : ''}`,
  ].filter((note) => note !== false);
  const render = (chosen: Answer[]): string =>
    [...new Set([0, ...chosen.map(({ source }) => source)])]
      .flatMap((source) => [
        headerOf(tabs[source] as LeasedTab),
        ...(source === 0 ? notes : []),
        ...underHeadings(chosen.filter((answer) => answer.source === source)),
      ])
      .join('\n');
  const inProportion = Math.max(LEAST_QUERY_CHARS, length * QUERY_SHARE);
  const spareBeside = (chosen: Answer[]): number =>
    maxChars
      ? maxChars - render(chosen).length
      : Math.min(QUERY_BYTES - bytesOf(render(chosen)), inProportion - render(chosen).length);
  const chosen: Answer[] = [];
  for (const answer of answers) {
    const spare = spareBeside([...chosen, answer]);
    if (spare >= 0) chosen.push(answer);
    else if (chosen.length === 0)
      chosen.push({ ...answer, text: clipBytes(answer.text, Math.max(60, bytesOf(answer.text) + spare - 4)) });
  }
  return { lines: render(chosen).split('\n') };
}

function underHeadings(answers: Answer[]): string[] {
  const sections = new Map<string, Answer[]>();
  for (const answer of answers) {
    const title = answer.trail
      .slice(-2)
      .map((heading) => clipBytes(heading, 90))
      .join(' > ');
    sections.set(title, [...(sections.get(title) ?? []), answer]);
  }
  return [...sections]
    .flatMap(([title, section]) => [
      title && `## ${title}`,
      ...new Set(
        section
          .sort((one, other) => one.place - other.place)
          .flatMap(({ columns, text }) => (columns ? [clipBytes(columns, 300), text] : [text])),
      ),
    ])
    .filter(Boolean)
    .map(guarded);
}

/** One line for each element that a selector matches. */
export async function readMatches(
  tab: LeasedTab,
  request: { css: string; attribute?: string; target?: Target },
  maxChars: number | undefined,
): Promise<Reply> {
  const { count, matches, ...gaps } = await tab.send('see.extract', request);
  const lines = matches.map(({ value, visible, enabled }, index) => {
    const shown = value === null ? '(no such attribute)' : quote(value, 500);
    return `${index + 1}. ${shown} ${visible ? 'visible' : 'hidden'} ${enabled ? 'enabled' : 'disabled'}`;
  });
  const listed = count > matches.length ? `; the first ${matches.length} are listed` : '';
  const note = `note: ${counted(count, 'match', 'matches')} for ${quote(request.css, 60)}${listed}.`;
  return portion(tab, lines.join('\n'), [note, ...gapNotes(gaps)], maxChars ?? DEFAULT_CHARS, maxChars);
}
