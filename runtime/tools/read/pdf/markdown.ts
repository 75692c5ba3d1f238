import { maskText } from '../../../common/mask.ts';
import { Refusal, refuseIf } from '../../../common/refusal.ts';
import { counted } from '../../observe/lines.ts';
import type { PdfText } from './extract.ts';

const LISTED_PAGES = 10;

function pagesInWords(numbers: number[]): string {
  const more = numbers.length > LISTED_PAGES ? ` and ${numbers.length - LISTED_PAGES} more` : '';
  return `${numbers.length === 1 ? 'page' : 'pages'} ${numbers.slice(0, LISTED_PAGES).join(', ')}${more}`;
}

/** A PDF has no markup, so no line of it may pass for a page's heading, a table or a fence. */
const escaped = (text: string): string => text.replace(/^(?=#{1,6} |\||```|~~~|\*\*)/gm, '\\');

/** The pages under a heading each, or only one of them, and notes on what could not be read. */
export function markdownOf({ pageCount, pages }: PdfText, only?: number): { markdown: string; notes: string[] } {
  refuseIf(only && only > pageCount, `The PDF has ${counted(pageCount, 'page')}. Name one of those.`);
  const chosen = [...pages].filter(([number]) => number === (only ?? number));
  const damaged = chosen.filter(([, text]) => text === null).map(([number]) => number);
  const blank = chosen.filter(([, text]) => text === '').map(([number]) => number);
  if (damaged.length === chosen.length)
    throw new Refusal('UNAVAILABLE', `${only ? 'That page of the' : 'The'} PDF is damaged. Ask for another copy.`);
  const where = blank.length === pageCount ? 'it has no text' : `no text on ${pagesInWords(blank)}`;
  const notes = [
    `note: a PDF of ${counted(pageCount, 'page')}.`,
    blank.length > 0 &&
      `note: ${where}: a scan, a picture or blank. browser_screenshot shows a PDF that is open in a tab.`,
    damaged.length > 0 && `note: damaged, and left out: ${pagesInWords(damaged)}.`,
    !only && pages.size < pageCount && `note: too long to read past page ${pages.size}. Read a later one with page.`,
  ].filter((note) => note !== false);
  const sections = chosen.flatMap(([number, text]) => (text ? `## Page ${number}\n\n${escaped(maskText(text))}` : []));
  return { markdown: sections.join('\n\n'), notes };
}
