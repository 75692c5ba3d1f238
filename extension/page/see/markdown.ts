import type TurndownService from 'turndown';
import { elementFor } from '../refs.ts';
import { factsOfPage, mainContentOf } from './article.ts';
import { copyOf } from './copy.ts';
import { canvasScreenIn } from './drawn-text.ts';
import { flattenTables, laysOut } from './flat-tables.ts';
import { hiddenRoots } from './hidden-root.ts';
import { Pace } from './pace.ts';
import { regionOf } from './route.ts';
import { maskText } from './secrets.ts';

export interface Reading {
  markdown: string;
  /** False when the page was too large to read to its end. */
  complete: boolean;
  /** Navigation and the like were left out. */
  trimmed: boolean;
  undrawn: string[];
  /** The page is keeping all its content hidden. What it is about to show was read. */
  loading: boolean;
}

const COPY_MS = 4000;
const CONVERT_MS = 4000;
/** Turndown's time grows with the square of the number of siblings, so it gets a few at a time. */
const BATCH = 100;
const CONTAINERS = 'div, main, article, nav, header, footer';
const BLOCKS = `${CONTAINERS}, p, pre, ul, ol, table, blockquote, dt, h1, h2, h3, h4, h5, h6, br`;

export async function markdown(request: { region?: number; article?: boolean }): Promise<Reading> {
  const nodes = request.region === undefined ? [document.documentElement] : regionOf(elementFor(request.region));
  const hidden = request.region === undefined && window === top ? hiddenRoots() : [];
  const transparent = hidden.filter((root) => root.checkVisibility());
  const { body, complete, undrawn } = await copyOf(nodes, new Pace(COPY_MS), transparent);
  const wholeLength = lengthOf(body);
  const root = request.article ? mainContentOf(body, factsOfPage()) : body;
  const trimmed = lengthOf(root) < wholeLength;
  flattenTables(root);
  const screen = canvasScreenIn(nodes);
  if (screen) root.appendChild(root.ownerDocument.createElement('pre')).append(screen);
  const converter = createConverter();
  const pace = new Pace(CONVERT_MS);
  const parts: string[] = [];
  for (const batch of batchesOf(root)) {
    parts.push(converter.turndown(batch));
    if (pace.isDue) await pace.rest();
    if (pace.isOver) break;
  }
  return {
    markdown: maskText(parts.filter(Boolean).join('\n\n')),
    complete: complete && !pace.isOver,
    trimmed,
    undrawn,
    loading: hidden.length > 0,
  };
}

function lengthOf({ textContent }: Element): number {
  return textContent.replace(/\s+/g, '').length;
}

/** Takes the content apart into runs of whole blocks. */
function* batchesOf(root: Element): Generator<HTMLElement> {
  let batch = root.ownerDocument.createElement('div');
  let count = 0;
  for (let node = root.firstChild; node; node = root.firstChild) {
    const element = node instanceof Element ? node : undefined;
    const isLarge = element?.getElementsByTagName('*')[BATCH] !== undefined;
    if (element && isLarge && element.matches(CONTAINERS)) {
      if (count > 0) yield batch;
      yield* batchesOf(element);
      [batch, count] = [root.ownerDocument.createElement('div'), 0];
      element.remove();
      continue;
    }
    batch.append(node);
    count += isLarge ? BATCH : 1;
    if (count < BATCH || !(element?.matches(BLOCKS) || count > 20 * BATCH)) continue;
    yield batch;
    [batch, count] = [root.ownerDocument.createElement('div'), 0];
  }
  if (count > 0) yield batch;
}

function createConverter(): TurndownService {
  const converter = new reinsLibraries.Turndown({ headingStyle: 'atx', hr: '***', emDelimiter: '*', br: '' });
  // A model reads this, and backslashes would spoil the names that it goes on to use.
  converter.escape = (text) => text.replace(/^(#{1,6} |```)/, '\\$1');
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const rules: Record<string, TurndownService.Rule> = {
    code: { filter: 'pre', replacement: (_, node) => fenced(node) },
    term: {
      filter: 'dt',
      replacement: (content) => `\n\n**${oneLine(content).replaceAll('**', '').replace(/¶$/, '')}**\n\n`,
    },
    heading: {
      filter: ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
      replacement: (content, { localName }) =>
        `\n\n${'#'.repeat(Number(localName[1]))} ${oneLine(content).replace(/\s*¶$/, '')}\n\n`,
    },
    link: {
      filter: 'a',
      replacement: (content, node) => content.trim() && `[${oneLine(content)}](${node.getAttribute('href')})`,
    },
    struck: { filter: ['del', 's'], replacement: (content) => `~~${content}~~` },
    item: { filter: 'li', replacement: listItem },
    cell: {
      filter: 'td',
      replacement: (content, node) =>
        laysOut(node) ? `\n\n${content}\n\n` : ` ${oneLine(content).replaceAll('|', '\\|')} |`,
    },
    row: {
      filter: 'tr',
      replacement: (content, node) => (laysOut(node) ? content : `\n|${content.replace(/\n+/g, '')}\n`),
    },
    table: {
      filter: 'table',
      replacement: (content, node) => `\n\n${laysOut(node) ? content : withRule(content)}\n\n`,
    },
  };
  for (const [name, rule] of Object.entries(rules)) converter.addRule(name, rule);
  // An empty cell still holds its column's place.
  const { blankRule } = converter.rules as unknown as { blankRule: TurndownService.Rule };
  const blank = blankRule.replacement;
  blankRule.replacement = (content, node, options) =>
    node.localName === 'td' ? ' |' : (blank?.(content, node, options) ?? '');
  return converter;
}

function fenced(pre: HTMLElement): string {
  for (const lineBreak of pre.querySelectorAll('br')) lineBreak.replaceWith('\n');
  const fence = pre.textContent.includes('```') ? '~~~~' : '```';
  return `\n\n${fence}\n${pre.textContent.replace(/^\n+/, '').trimEnd()}\n${fence}\n\n`;
}

const numbers = new WeakMap<Element, number>();

function listItem(content: string, item: HTMLElement): string {
  const list = item.parentElement;
  let marker = '* ';
  if (list?.localName === 'ol') {
    const number = numbers.get(list) ?? Number(list.getAttribute('start') ?? 1);
    numbers.set(list, number + 1);
    marker = `${number}. `;
  }
  return `\n${marker}${content.trim().replace(/\n+/g, `\n${' '.repeat(marker.length)}`)}\n`;
}

function withRule(content: string): string {
  const lines = content.split('\n').filter((line) => line.trim());
  const caption = lines.filter((line) => !line.startsWith('|'));
  const rows = lines.filter((line) => line.startsWith('|'));
  const columns = (rows[0]?.match(/(?<!\\)\|/g)?.length ?? 1) - 1;
  if (columns > 0) rows.splice(1, 0, `|${' --- |'.repeat(columns)}`);
  return [caption.join('\n'), rows.join('\n')].filter(Boolean).join('\n\n');
}
