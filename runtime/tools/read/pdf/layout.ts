// A PDF has runs of characters at positions. This makes lines and paragraphs of them.

/** PDF.js's text item. The last two numbers of `transform` are where it starts. */
export interface Run {
  str: string;
  transform: number[];
  width: number;
  height: number;
  hasEOL: boolean;
  isFixedWidth: boolean;
}

interface Line {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** It has the wide gaps of a table's row. */
  hasCells: boolean;
  /** All in a fixed-width font, where each line break means something. */
  isListing: boolean;
}

// Distances are in font sizes.
const CELL_GAP = 1.5;
const PARAGRAPH_GAP = 1.75;
/** How far short of its paragraph's edge a line may end because the next word did not fit. */
const RAGGED_EDGE = 5;
/** A column of prose takes at least this share of the page. */
const NARROWEST_COLUMN = 0.33;

const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\u3000-\\u303f\\uff00-\\uff65]';
const BREAK_IN_UNSPACED = new RegExp(`(?<=${UNSPACED})\\n(?=${UNSPACED})`, 'gu');

/** Fonts draw a radical and its character with one glyph, and PDFs often name the radical. NFKC mends all but these. */
const RADICALS =
  '⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑長 ⻓长 ⻔门 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻲亀';
const CHARACTER_OF = new Map(RADICALS.split(' ').map(([radical, character]) => [radical, character]));

/** Common characters that only simplified Chinese has. */
const SIMPLIFIED = /[这个为们发页见门车账号务单开时码]/;

function withoutRadicals(page: string): string {
  const mend = (radical: string): string => CHARACTER_OF.get(radical) ?? radical.normalize('NFKC');
  const text = page.replace(/(?!⼾)[\u2e80-\u2fdf]/g, mend);
  // This one radical stands for a different character in each script.
  return text.replaceAll('⼾', SIMPLIFIED.test(text) ? '户' : '戶');
}

function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const { str, transform, width, height, hasEOL, isFixedWidth } of runs) {
    const [x = 0, y = 0] = transform.slice(4);
    if (line) line.text += str;
    else if (str.trim()) {
      line = { text: str, left: x, right: x, y, size: height, hasCells: false, isListing: true };
      lines.push(line);
    }
    if (line && str.trim()) {
      line.hasCells ||= x - line.right > CELL_GAP * line.size;
      line.right = x + width;
      // Chinese fonts are of fixed width too.
      line.isListing &&= isFixedWidth && !/\p{sc=Han}/u.test(str);
    }
    if (hasEOL) line = undefined;
  }
  return lines;
}

function paragraphsOf(lines: Line[]): Line[][] {
  const paragraphs: Line[][] = [];
  for (const line of lines) {
    const paragraph = paragraphs.at(-1);
    const above = paragraph?.at(-1);
    const follows = above && Math.abs(above.y - line.y) <= PARAGRAPH_GAP * Math.min(above.size, line.size);
    if (follows) paragraph?.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** Joins the lines that were only wrapped, so that a search finds the words on both sides of the break. */
function textOf(paragraph: Line[], pageWidth: number): string {
  const edge = paragraph.reduce((most, { right }) => Math.max(most, right), 0);
  const wraps = ({ left, right, size, hasCells, isListing }: Line): boolean =>
    !hasCells && !isListing && edge - right < RAGGED_EDGE * size && right - left > NARROWEST_COLUMN * pageWidth;
  const unwrapped: string[][] = [[]];
  for (const [index, line] of paragraph.entries()) {
    unwrapped.at(-1)?.push(line.text.trim());
    if (!wraps(line) || paragraph[index + 1]?.hasCells) unwrapped.push([]);
  }
  return unwrapped
    .filter((parts) => parts.length > 0)
    .map((parts) => parts.join('\n').replace(BREAK_IN_UNSPACED, '').replaceAll('\n', ' '))
    .join('\n');
}

export function layOut(runs: Run[], pageWidth: number): string {
  const paragraphs = paragraphsOf(linesOf(runs)).map((paragraph) => textOf(paragraph, pageWidth));
  return withoutRadicals(paragraphs.join('\n\n'));
}
