// Masks captured data: JSON, forms and log lines. No person wrote it for reading, so more counts as secret than in a page.
import { maskKnown } from './known-secrets.ts';
import { URL_MASK as MASKED, maskKeys, maskText, maskUrl } from './mask.ts';
import { isDoubtfulName, isSecretName } from './secret-names.ts';

const MAX_DEPTH = 60;
/** Text inside text is read again at each level, so it counts as this many. What lies deeper is masked whole. */
const NESTED_TEXT = 10;
const AUTHORIZATION = /(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g;
/** Every shape has one of these, and most values have none. */
const MAY_HOLD_SECRET = /[=:]|\d{3}|[\w.~+/-]{8}/;
const ADDRESS = /\b(?:https?|wss?):\/\/[^\s"'<>]{1,4000}/g;
const LABEL = /(?<![\w-])([\w-]{2,40})["']?\s{0,3}[=:]\s{0,3}/g;
const VALUE = /^(?:"[^"]{0,4000}"|'[^']{0,4000}'|[^\s&,;}]+)/;

const isRandomLooking = (run: string): boolean => /\d/.test(run) && /[a-z]/i.test(run);

/** Masks what looks secret in a value or a log line: tokens, `password=…` pairs, and those in URLs. */
export function maskLoose(logged: string, depth = 0): string {
  const text = maskKnown(logged, MASKED);
  if (!MAY_HOLD_SECRET.test(text)) return text;
  const plain = maskText(maskAddresses(maskKeys(text, MASKED).replace(AUTHORIZATION, MASKED), depth));
  let masked = '';
  let done = 0;
  for (const { 0: label, 1: name = '', index } of plain.matchAll(LABEL)) {
    const start = index + label.length;
    const value = index >= done && isSecretName(name) && VALUE.exec(plain.slice(start))?.[0];
    if (!value) continue;
    masked += plain.slice(done, start) + MASKED;
    done = start + value.length;
  }
  return (masked + plain.slice(done)).replace(/[A-Za-z\d]{32,}/g, (run) => (isRandomLooking(run) ? MASKED : run));
}

export const maskAddresses = (text: string, depth = 0): string =>
  maskKnown(text, MASKED).replace(ADDRESS, (url) => maskAddress(url, depth));

/** Beyond `maskUrl`, this decodes each parameter, which may hold JSON or another URL. */
export function maskAddress(url: string, depth = 0): string {
  return maskUrl(url).replace(/([?&#])([^=&#?]+)=([^&#]+)/g, (pair, mark: string, name: string) => {
    const [[plainName, value] = ['', '']] = new URLSearchParams(pair.slice(1));
    const masked = maskField(plainName, value, depth + NESTED_TEXT);
    return masked === value ? pair : `${mark}${name}=${encodeURIComponent(masked)}`;
  });
}

/** One field of a query or a form. */
export function maskField(name: string, value: string, depth = 0): string {
  if (value && (isSecretName(name) || isDoubtfulName(name))) return MASKED;
  return maskString(value, depth);
}

function maskString(text: string, depth: number): string {
  if (depth > MAX_DEPTH) return MASKED;
  return (/^\s*[[{]/.test(text) ? maskJson(text, depth + NESTED_TEXT) : undefined) ?? maskLoose(text, depth);
}

/** JSON's own way to carry a number that a double would round, such as a 64-bit id. */
const exact = JSON as JSON & {
  rawJSON(text: string): object;
  isRawJSON?(value: unknown): value is { rawJSON: string };
};

function keepDigits(_: string, value: unknown, context?: { source: string }): unknown {
  return context && typeof value === 'number' && !Number.isSafeInteger(value) ? exact.rawJSON(context.source) : value;
}

/** The same JSON with its secrets masked, or nothing when the text is not a JSON object or array. */
export function maskJson(text: string, depth = 0): string | undefined {
  try {
    const parsed: unknown = JSON.parse(text, keepDigits);
    const structured = typeof parsed === 'object' && parsed !== null && !exact.isRawJSON?.(parsed);
    return structured ? JSON.stringify(maskValue(parsed, '', depth)) : undefined;
  } catch {
    return undefined;
  }
}

function maskValue(value: unknown, name: string, depth: number): unknown {
  if (value === null || typeof value === 'boolean' || value === '') return value;
  if (depth > MAX_DEPTH || isSecretName(name)) return MASKED;
  const digits = exact.isRawJSON?.(value) ? value.rawJSON : typeof value === 'number' ? String(value) : undefined;
  const text = typeof value === 'string' ? value : digits;
  if (text !== undefined) {
    const isCode = /^\d{4,8}$/.test(text) || (/^[\w./+=-]{16,}$/.test(text) && isRandomLooking(text));
    if (isCode && isDoubtfulName(name)) return MASKED;
    if (digits === undefined) return maskString(text, depth);
    // A time in milliseconds starts with 1, which no card number does.
    return maskText(digits) === digits ? value : MASKED;
  }
  if (Array.isArray(value)) {
    const label = value.length === 2 && typeof value[0] === 'string' && value[0].length < 40 ? value[0] : '';
    return value.map((item, index) => maskValue(item, index === 1 && isSecretName(label) ? label : name, depth + 1));
  }
  // A form is often sent as a list of { name, value }.
  const fields = value as Record<string, unknown>;
  const label = ['name', 'key', 'field', 'id', 'type', 'label']
    .map((key) => fields[key])
    .find((word): word is string => typeof word === 'string' && isSecretName(word));
  return Object.fromEntries(
    Object.entries(fields).map(([key, item]) => [
      maskKeys(key, MASKED),
      maskValue(item, label && /^(values?|text|data)$/i.test(key) ? label : key, depth + 1),
    ]),
  );
}
