import { quote } from './quote.ts';

/** One line of an observation: an element if it has a role, otherwise text. */
export interface Line {
  /** Names the node within its document for as long as it lives. */
  key: string;
  depth: number;
  role?: string;
  /** An element's name, or the text. */
  name: string;
  /** States and values, already quoted. */
  marks?: string;
  /** Present when it gets a ref. */
  id?: number;
}

export const NAME_LIMIT = 200;

const OUR_WORDS =
  'verified|no_effect|failed|refused|uncertain|skipped|(?:late|more|outline|note|scrolled|changed|grid|saved|nearest):|at line|t\\d+';
const STARTS_LIKE_OURS = new RegExp(`^(?:(?:${OUR_WORDS})(?![a-z])|[+~"-]|[\\w-]+ ")`, 'i');
const BARE_ELEMENT =
  /^(?:row|listitem|main|banner|navigation|contentinfo|complementary|search|form|group|table|dialog|alert|status|button|link|textbox|checkbox)(?: [\w-]+=.*)?$/;
const UNPRINTED = /(?![\t\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** A line of page text, quoted if it could pass for a line of ours. */
export function asText(text: string): string {
  const printed = text.replace(UNPRINTED, '').toWellFormed();
  const start = printed.replace(/^[\s\p{Default_Ignorable_Code_Point}]+/u, '');
  const mimics = STARTS_LIKE_OURS.test(start) || BARE_ELEMENT.test(start) || /\[e\d+\]/.test(start);
  return mimics ? quote(printed, Number.POSITIVE_INFINITY) : printed;
}

/** The line without its indentation. */
export function formatLine({ role, name, marks }: Pick<Line, 'role' | 'name' | 'marks'>, ref?: string): string {
  if (role === undefined) return marks ? `${asText(name)} (${marks})` : asText(name);
  const named = name || ref ? quote(name, role === 'row' ? 1000 : NAME_LIMIT) : '';
  return [role, named, ref && `[${ref}]`, marks].filter(Boolean).join(' ');
}

export function indent(depth: number): string {
  return '  '.repeat(Math.min(depth, 12));
}

const encoder = new TextEncoder();

export function bytesOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : encoder.encode(text).length;
}

/** The most that the line can take of an answer, before its ref is known. */
export function costOf(line: Pick<Line, 'role' | 'name' | 'marks' | 'depth'>, hasRef: boolean): number {
  return bytesOf(indent(line.depth) + formatLine(line, hasRef ? 'e00000' : undefined)) + 1;
}

/** Stands on both sides of a frame's slot in Markdown, until the worker puts the frame's own there. */
export const FRAME_MARK = '\ufdd0';
