// How a row is recognised: by its values, so that a sheet may be sorted, added to or renamed.
import { createHash } from 'node:crypto';
import { foldName } from '../../runtime/policy/routines/template.ts';

type Values = ReadonlyMap<string, string>;

export interface RowKeys {
  key: string;
  /** The same for a row whose numbers and ticks a spreadsheet has rewritten, as `12.50` to `12.5`. */
  looseKey: string;
  /** Its loose keys if its dates were once written like 2031-03-09. The day or the month may be first now. */
  formerKeys: string[];
}

const LOCAL_DATE = /^(\d{1,2})[./-](\d{1,2})[./-](?:20)?(\d\d|\d{4})\b/;

/** Saving a sheet again may change these, and a results sheet has the apostrophe. */
const exact = (value: string): string =>
  value
    .replace(/^'(?=\s*[=+\-@])/, '')
    .normalize('NFC')
    .trim();

function loose(value: string): string {
  const text = exact(value);
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  const [, sign, whole, fraction = ''] = /^\+?(-?)(\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
  if (whole) return `${sign}${BigInt(whole)}.${fraction.replace(/(?<!0)0+$/, '')}`;
  const isDateOrTime = /^\d[\d ./:-]*$/.test(text);
  return isDateOrTime ? text.replace(/\b0+(?=\d)/g, '').replace(/[./]/g, '-') : text;
}

function asYearFirst(value: string, isDayFirst: boolean): string {
  return exact(value).replace(LOCAL_DATE, (_, first, second, year) => {
    const [month, day] = isDayFirst ? [second, first] : [first, second];
    return `${year.padStart(4, '20')}-${month}-${day}`;
  });
}

/** Rows that are alike are counted, so the second is not taken for the first. */
function counted(rows: Values[], names: string[], spell: (value: string) => string): string[] {
  const seen = new Map<string, number>();
  return rows.map((values) => {
    const text = JSON.stringify(names.map((name) => spell(values.get(name) ?? '')));
    const digest = createHash('sha256').update(text).digest('base64url').slice(0, 27);
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    return `${digest}#${seen.get(digest)}`;
  });
}

export function keysOf(rows: Values[], inputs: string[]): RowKeys[] {
  const names = inputs.toSorted((one, other) => (foldName(one) < foldName(other) ? -1 : 1));
  const looseKeys = counted(rows, names, loose);
  const former = [true, false].map((isDayFirst) =>
    counted(rows, names, (value) => loose(asYearFirst(value, isDayFirst))),
  );
  return counted(rows, names, exact).map((key, index) => ({
    key,
    looseKey: looseKeys[index] as string,
    formerKeys: former.map((keys) => keys[index] as string),
  }));
}
