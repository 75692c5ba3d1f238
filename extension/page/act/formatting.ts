// Tells a page's formatting of a text from a loss or a change of its content. Nothing here touches the page.

export interface Day {
  year: number;
  month: number;
  day: number;
}

const AMOUNT =
  /^(?<sign>[-+]?)(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3})? ?(?<innerSign>-?)(?<figures>\d[\d.,' ]*?|[.,]\d+)(?<unit> ?[%°\p{Sc}]| \p{L}{1,4}\.?|\p{Script=Han})?$/u;
/** What a mask may put before the text: a scheme, a handle's mark, or the letters that every such number starts with. */
const FIXED_PREFIX = /^(?:https?:\/\/|[@#]|[A-Z]{1,5}[-: ]?(?=\d))/;
const COUNTRY_CODE = /^\+\d{1,3}$/;
/** Between two digits these carry meaning: 1:30 is not 130, nor 1/2 12. */
const MEANINGFUL_MARK = /[.,:/]/;
const SEPARATORS = /([\s.,:/()_+-]+)/;
/** A shorter text with a hyphen or a space in it is a range or two numbers, such as 10-20, rather than a code. */
const SHORTEST_CODE = { withHyphen: 7, withSpace: 5 };

/** Without the differences that nobody types on purpose: kinds of spaces, quotes and dashes, and space at the ends. */
function plain(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[\u200b\u200e\u200f\u2066-\u2069\ufeff]/g, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/−/g, '-')
    .trim();
}

/** The whole and the fraction of a written number, or undefined if its separators make no number. */
function figuresOf(written: string, decimalMark: string): string | undefined {
  const marks = written.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  const isOnlyOfItsKind = marks.filter((mark) => mark === last).length === 1;
  // Only the page's language tells whether 1,500 is one and a half.
  const couldGroup = marks.length === 1 && /^[1-9]\d{0,2}[.,]\d{3}$/.test(written);
  const hasFraction = last && isOnlyOfItsKind && (!couldGroup || last === decimalMark);
  const [whole = '', fraction = ''] = hasFraction ? written.split(last) : [written];
  if (!/^(?:\d*|\d{1,3}(?:[.,' ]\d{2,3})*[.,' ]\d{3})$/.test(whole) || /\D/.test(fraction)) return undefined;
  return `0${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
}

function amountOf(text: string, language: string): { value: string; unit: string } | undefined {
  const { sign, innerSign, figures, unit = '' } = AMOUNT.exec(text)?.groups ?? {};
  const decimalMark = (0.5).toLocaleString(language).includes(',') ? ',' : '.';
  const value = figures && figuresOf(figures, decimalMark);
  if (!value) return undefined;
  return { value: (sign === '-' || innerSign ? '-' : '') + value, unit: unit.trim().toLowerCase() };
}

/** The number that a text stands for, with or without a currency or a unit. */
export function numberIn(text: string, language: string): number | undefined {
  const value = amountOf(plain(text), language)?.value;
  return value === undefined ? undefined : Number(value);
}

/** A text's characters without its separators, and each separator by the number of characters before it. */
function separated(text: string): { characters: string; separators: Map<number, string> } {
  let characters = '';
  const separators = new Map<number, string>();
  for (const [index, piece] of text.split(SEPARATORS).entries()) {
    if (index % 2 === 0) characters += piece;
    else if (characters) separators.set(characters.length, piece);
  }
  separators.delete(characters.length);
  return { characters, separators };
}

/** Whether a phone number, a card number or the like has only been grouped in another way. */
function isRegrouped(shown: string, given: string): boolean {
  const actual = separated(shown);
  const { characters, separators } = separated(given);
  if (actual.characters !== characters || /^-\d/.test(shown) !== /^-\d/.test(given)) return false;
  const becameDateOrTime = [...actual.separators.values()].some((mark) => MEANINGFUL_MARK.test(mark));
  return [...separators].every(([place, mark]) => {
    if (actual.separators.has(place)) return true;
    if (becameDateOrTime || /[.,:/_+]/.test(mark)) return false;
    const betweenDigits = /^\d\d$/.test(characters.slice(place - 1, place + 1));
    const shortest = mark.includes('-') ? SHORTEST_CODE.withHyphen : SHORTEST_CODE.withSpace;
    return !betweenDigits || characters.length >= shortest;
  });
}

function hasCountryCodeAdded(shown: string, given: string): boolean {
  if (!/^[\d\s().-]{6,}$/.test(given) || !/^\+[\d\s()._-]+$/.test(shown)) return false;
  const dialled = shown.replace(/[^+\d]/g, '');
  // The zero that starts a national number is not dialled from abroad.
  const national = given.replace(/\D/g, '').replace(/^0/, '');
  return dialled.endsWith(national) && COUNTRY_CODE.test(dialled.slice(0, -national.length).replace(/0$/, ''));
}

/** 3/9/2031 as 03/09/2031, or 9:05 as 09:05. */
function isPadded(shown: string, given: string): boolean {
  const numbersOf = (text: string): string =>
    text
      .split(/[/:.-]/)
      .map(Number)
      .join();
  const isDateOrTime = (text: string): boolean => /^\d{1,4}([/.-])\d\d?\1\d{1,4}$|^\d\d?:\d\d$/.test(text);
  return isDateOrTime(shown) && isDateOrTime(given) && numbersOf(shown) === numbersOf(given);
}

export const mayBeDateOrTime = (text: string): boolean =>
  text.length <= 40 && /\d[-/.]\d\d?[-/.]\d|\d:\d\d|\d年|^[\p{L}\d ,.]+ (?:19|20)\d\d$/u.test(text);

/** A real day that is written like 2031-03-09. */
export function dayOf(text: string): Day | undefined {
  const [year, month, day] = (/^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(text.trim()) ?? []).slice(1).map(Number);
  if (!year || !month || !day) return undefined;
  return new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1 ? { year, month, day } : undefined;
}

/** The month, from 1, that a text names in words of this language or of English. */
export function monthNamedIn(text: string, language: string): number | undefined {
  const words = new Set(text.toLowerCase().match(/\p{L}+/gu));
  // Full names first, as a short one may also be a weekday's.
  for (const length of ['long', 'short'] as const) {
    // Some languages inflect the month beside a day.
    const formats = [
      new Intl.DateTimeFormat(language, { month: length }),
      new Intl.DateTimeFormat(language, { month: length, day: 'numeric' }),
      new Intl.DateTimeFormat('en', { month: length }),
    ];
    for (let month = 1; month <= 12; month++) {
      const parts = formats.flatMap((format) => format.formatToParts(new Date(2001, month - 1, 15)));
      const names = parts.filter(({ type }) => type === 'month').map(({ value }) => value.toLowerCase());
      if (names.some((name) => words.has(name.replace(/\.$/, '')))) return month;
    }
  }
  return undefined;
}

/** Whether a text gives this day, in any usual order and with no time but midnight. */
export function showsDay(text: string, { year, month, day }: Day, language: string): boolean {
  const numbers = (text.replace(/[ T]00:00(?::00)?$/, '').match(/\d+/g) ?? []).map(Number).join();
  const orders = [year, year % 100].flatMap((written) =>
    monthNamedIn(text, language) === month
      ? [`${day},${written}`, `${written},${day}`]
      : [`${written},${month},${day}`, `${day},${month},${written}`, `${month},${day},${written}`],
  );
  return orders.includes(numbers);
}

/** Whether a person who typed `typed` would be content to see `held`. `language` is the page's, as a valid tag. */
export function isFormattingOf(held: string, typed: string, language: string): boolean {
  const shown = plain(held);
  const given = plain(typed);
  if (shown.toLowerCase() === given.toLowerCase()) return true;
  if (!given || given.length > 200 || given.includes('\n')) return false;
  if (shown.replace(FIXED_PREFIX, '') === given) return true;
  if (!/\d/.test(given)) return false;
  if (hasCountryCodeAdded(shown, given) || isPadded(shown, given)) return true;
  const day = dayOf(given);
  if (day && showsDay(shown, day, language)) return true;

  const shownAmount = amountOf(shown, language);
  const givenAmount = amountOf(given, language);
  // A zero in front makes it a code, such as a postcode, which must keep that zero.
  if (shownAmount && givenAmount && !/^0\d/.test(given)) {
    const keepsUnit = !/\p{L}/u.test(givenAmount.unit) || givenAmount.unit === shownAmount.unit;
    return shownAmount.value === givenAmount.value && keepsUnit;
  }
  return isRegrouped(shown.toLowerCase(), given.toLowerCase());
}
