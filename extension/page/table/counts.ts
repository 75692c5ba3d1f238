// Reads "1–25 of 500", "Page 2 of 20" and the like.
import type { Counts } from '../../../runtime/protocol/table-link.ts';

const NUMBER = '(?<![\\d.,$€£¥])(\\d{1,3}(?:[,.\\x20]\\d{3})+|\\d+)(?![.,]?\\d)';
/** "1000+" and "5 pages" are no count of rows. */
const TOTAL = `${NUMBER}(?! ?(?:\\+|%|k\\b|pages|stars|steps|[页頁]))`;
const OF = '(?:of|out of|von|de|sur|di|van|z|из|/)';
const TO = '(?:[-–—~]|to|bis|à|a|al|至|到)';
const ROWS = '(?:results?|rows?|items?|entries|records?|einträge|ergebnisse|résultats|resultados|registros|записей)';
const PAGE = '(?:page|seite|p[áa]gina|strona|страница|sayfa)';

/** A line break may stand for any space, except within a number: "25⏎101–112" has no 25101. */
const pattern = (source: string): RegExp => new RegExp(source.replaceAll(' ', '\\s'), 'iu');

const RANGE = pattern(`${NUMBER} ?${TO} ?${NUMBER} ?(?:${ROWS} )?${OF} ?${TOTAL}`);
const OPEN_RANGE = pattern(`${NUMBER} ?${TO} ?${NUMBER} ?(?:(?:${ROWS} )?${OF}|[条项件筆])`);
const PAGE_OF = pattern(
  `(?:${PAGE}:?|第) ?${NUMBER}(?: ?[页頁])?(?: ?(?:${OF}|[,，]? ?共) ?(?:共 ?)?${NUMBER}(?![\\d ]*[条项+]))?`,
);
const SHOWN_OF = [
  pattern(
    `(?:showing|shown|loaded|displaying|viewing|viewed):? (?:the )?(?:first |top |latest )?[\\d,.]+ (?:\\p{L}+ )?${OF} ${TOTAL}`,
  ),
  pattern(`\\d ${OF} ${TOTAL} (?:${ROWS}|\\p{L}+ (?:shown|loaded)|shown|loaded)\\b`),
  pattern(`[共全] ?${NUMBER} ?[条項项件筆]`),
];
const LOOSE = [
  pattern(
    `(?<!(?:show|display|first|last|top|next|[-–/]) ?)${NUMBER} (?:total )?${ROWS}(?! ?(?:per|/|selected|left|remaining|in (?:your )?(?:cart|basket)))(?!\\p{L})`,
  ),
  pattern(`(?:total (?:${ROWS})|${ROWS}): ?${TOTAL}$`),
];
const IN_PAGER = [pattern(`total:? ?${TOTAL}`), pattern(`${NUMBER} (?:in )?total`)];
const FRACTION = pattern(`(?<![-–\\d] ?)${NUMBER} ?${OF} ?${NUMBER}`);

export const namesPage = (text: string): boolean => pattern(`${PAGE}|[页頁]`).test(text);

function numbersIn(text: string, ...patterns: RegExp[]): number[] {
  const match = patterns.map((each) => each.exec(text)).find(Boolean);
  return match?.slice(1).flatMap((digits) => (digits ? Number(digits.replace(/\D/g, '')) : [])) ?? [];
}

/** In a pager's own text, a bare "2 / 20" or "Total 500" counts too. */
export function countsIn(written: string, isInPager: boolean): Counts {
  const text = written.replace(/[^\S\n]+/g, ' ');
  const counts: Counts = {};
  const [from, to, ofRange] = numbersIn(text, RANGE, OPEN_RANGE);
  if (from !== undefined && to !== undefined && from <= to && to <= (ofRange ?? to))
    Object.assign(counts, { from, to, total: ofRange });
  counts.total ??= numbersIn(text, ...SHOWN_OF)[0];
  counts.looseTotal = numbersIn(text, ...LOOSE, ...(isInPager ? IN_PAGER : []))[0];
  const isBare = isInPager && from === undefined && counts.total === undefined;
  const [page, pages] = numbersIn(text.replace(/per page|\/ ?page/gi, ''), PAGE_OF, ...(isBare ? [FRACTION] : []));
  if (page !== undefined && page <= (pages ?? page)) Object.assign(counts, { page, pages });
  return Object.fromEntries(Object.entries(counts).filter(([, value]) => value !== undefined));
}
