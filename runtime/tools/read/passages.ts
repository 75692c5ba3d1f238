/** A paragraph, list item, table row or piece of code, with the headings that it stands under. */
export interface Passage {
  text: string;
  trail: string[];
  /** The heading row of its table. */
  columns?: string;
}

const LONGEST = 700;
/** A term of a definition list ranks below every heading. */
const TERM_LEVEL = 7;

const FENCE = /^(?:```|~~~~)(?:\n|$)/;

const sentenceBreaks = new Intl.Segmenter('en', { granularity: 'sentence' });

export function sentencesOf(text: string): string[] {
  // The segmenter slows down on long input, and text with no full stops needs cutting anyway.
  const pieces = text.match(/[\s\S]{1,3000}(?:[.!?]\s|[。！？]|$)|[\s\S]{1,3000}/g) ?? [];
  return pieces
    .flatMap((piece) => Array.from(sentenceBreaks.segment(piece), ({ segment }) => segment))
    .flatMap((sentence) =>
      sentence.length <= LONGEST ? sentence : (sentence.match(/[\s\S]{1,500}(?:\s|$)|[\s\S]{1,500}/g) ?? []),
    );
}

const LINK = /\[((?:[^[\]\n]|\[[^[\]\n]*\]){0,300})\]\((?:https?|mailto|tel):(?:[^\s()]|\([^\s()]*\)){0,500}\)/g;

/** Each link becomes its text, but for those that `keeps` wants. */
export function withoutLinks(markdown: string, keeps?: (text: string) => boolean): string {
  return markdown.replace(LINK, (link, text: string) => (keeps?.(text) ? link : text));
}

export function* passagesOf(markdown: string): Generator<Passage> {
  const headings: { level: number; text: string }[] = [];
  let isBare = false;
  const lastHeading = (): Passage => ({
    text: headings.at(-1)?.text ?? '',
    trail: headings.slice(0, -1).map(({ text }) => text),
  });
  for (const block of blocksOf(markdown)) {
    const [, marks, title] = /^(#{1,6}) (.*)$/.exec(block) ?? /^()\*\*([^*].{0,400})\*\*$/.exec(block) ?? [];
    if (title) {
      const level = marks?.length || TERM_LEVEL;
      // A heading with nothing under it may be the answer itself.
      if (isBare && (headings.at(-1)?.level ?? 0) >= level) yield lastHeading();
      while ((headings.at(-1)?.level ?? 0) >= level) headings.pop();
      headings.push({ level, text: withoutLinks(title) });
      isBare = true;
      continue;
    }
    isBare = false;
    const trail = headings.map(({ text }) => text);
    if (block.startsWith('|')) {
      const [columns = '', , ...rows] = block.split('\n');
      yield { text: columns, trail };
      for (const text of rows) yield { text, trail, columns };
      continue;
    }
    const isLongList = /^(\*|\d+\.) /.test(block) && block.length > LONGEST / 2;
    for (const item of isLongList ? block.split(/\n\s*(?=(?:\*|\d+\.) )/) : [block]) {
      for (const text of piecesOf(item)) yield { text, trail };
    }
  }
  if (isBare) yield lastHeading();
}

/** A paragraph stays with the short code, or the short block after its colon, that it introduces. */
function* blocksOf(markdown: string): Generator<string> {
  let lead = '';
  for (const block of paragraphsOf(markdown)) {
    const isProse = !/^(#|\||\*\*.*\*\*$)/.test(block);
    const follows = lead && isProse && (/[:：]$/.test(lead) || FENCE.test(block));
    if (follows && withoutLinks(lead).length + block.length < LONGEST) {
      yield `${lead}\n${block}`;
      lead = '';
      continue;
    }
    if (lead) yield lead;
    lead = isProse && !FENCE.test(block) ? block : '';
    if (!lead) yield block;
  }
  if (lead) yield lead;
}

function* paragraphsOf(markdown: string): Generator<string> {
  let lines: string[] = [];
  let fenced = false;
  for (const line of markdown.split('\n')) {
    if (FENCE.test(line)) fenced = !fenced;
    if (line.trim() || fenced) lines.push(line);
    else if (lines.length > 0) {
      yield lines.join('\n');
      lines = [];
    }
  }
  if (lines.length > 0) yield lines.join('\n');
}

function* piecesOf(block: string): Generator<string> {
  if (block.length <= LONGEST || withoutLinks(block).length <= LONGEST) return yield block;
  let piece = '';
  for (const sentence of sentencesOf(withoutLinks(block))) {
    if (piece.length + sentence.length > LONGEST) {
      yield piece.trim();
      piece = '';
    }
    piece += sentence;
  }
  if (piece.trim()) yield piece.trim();
}
