import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import { sizeInWords } from '../../common/size.ts';
import type { Body, CapturedRequest, ConsoleLine } from '../../protocol/developer-link.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';

type Filters = ArgumentsOf<'browser_capture'>;

const LISTED = 40;
const LIST_CHARS = 12_000;
const BODY_PAGE = 12_000;

const LEVELS: Record<string, ConsoleLine['level']> = {
  error: 'error',
  errors: 'error',
  warning: 'warning',
  warnings: 'warning',
  warn: 'warning',
  log: 'log',
  info: 'log',
  debug: 'log',
  slow: 'slow',
};
const TYPES: Record<string, string> = { xhr: 'fetch', css: 'stylesheet', js: 'script', img: 'image', doc: 'document' };

const choices = (filter: string | number): string[] =>
  String(filter)
    .toLowerCase()
    .match(/[^\s,|]+/g) ?? [];
const lookUp = <Value>(table: Record<string, Value>, word: string): Value | undefined =>
  Object.hasOwn(table, word) ? table[word] : undefined;

function statusTest(word: string): (request: CapturedRequest) => boolean {
  if (/^(failed|errors?)$/.test(word)) return ({ status = 0, error }) => error !== undefined || status >= 400;
  if (word === 'pending') return ({ ms }) => ms === undefined;
  if (/^[1-5](\d\d|xx)$/.test(word)) return ({ status }) => String(status).startsWith(word.replace('xx', ''));
  throw new Refusal('INVALID_ARGUMENT', `${quote(word)} is not a status. Use one like 404, 5xx, failed or pending.`);
}

export function requestFilter({
  url,
  method,
  status,
  type,
  minBytes,
  minMs,
}: Filters): (request: CapturedRequest) => boolean {
  const statuses = status === undefined ? undefined : choices(status).map(statusTest);
  const kindOf = (word: string): string => lookUp(TYPES, word) ?? word;
  return (request) =>
    (!url || request.url.toLowerCase().includes(url.trim().toLowerCase())) &&
    (!method || choices(method).includes(request.method.toLowerCase())) &&
    (!type || choices(type).map(kindOf).includes(kindOf(request.type))) &&
    (statuses?.some((test) => test(request)) ?? true) &&
    request.bytes >= (minBytes ?? 0) &&
    (request.ms ?? Number.POSITIVE_INFINITY) >= (minMs ?? 0);
}

export function consoleFilter({ level, url }: Filters): (line: ConsoleLine) => boolean {
  const levels = choices(level ?? '').map((word) => lookUp(LEVELS, word));
  if (levels.includes(undefined))
    throw new Refusal('INVALID_ARGUMENT', `${quote(level ?? '')} is not a level. Use error, warning, log or slow.`);
  return (line) =>
    (levels.length === 0 || levels.includes(line.level)) &&
    (!url || line.stack.some((position) => position.toLowerCase().includes(url.trim().toLowerCase())));
}

export function requestLine(
  { id, method, url, type, frame, status, error, bytes, ms }: CapturedRequest,
  room = 200,
): string {
  return [
    `r${id} ${method} ${status ?? (error ? 'failed' : 'pending')} ${type} ${quote(url, room)}`,
    error && quote(error),
    ms === undefined ? status && 'still loading' : `${sizeInWords(bytes)} ${ms} ms`,
    frame && `in frame ${frame}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function consoleLine({ level, text, stack, count }: ConsoleLine): string {
  const positions = stack.map((position) => `\n  at ${quote(position, 300)}`).join('');
  return `${level} ${quote(text, 1000)}${count > 1 ? ` ${count} times` : ''}${positions}`;
}

/** As many lines from `offset` on as fit a result. */
export function pageOfLines(lines: string[], offset = 0): string[] {
  let used = 0;
  const shown = lines.slice(offset, offset + LISTED).filter((line) => {
    used += line.length;
    return used === line.length || used <= LIST_CHARS;
  });
  const next = offset + shown.length;
  return next < lines.length ? [...shown, `more: offset=${next} (${lines.length - next} older)`] : shown;
}

/** The two bodies are paged as one text, the request's first. */
export function bodyLines(bodies: { sent?: Body; received?: Body }, offset = 0): string[] {
  const lines: string[] = [];
  let start = 0;
  for (const side of ['sent', 'received'] as const) {
    const body = bodies[side];
    if (!body) continue;
    if ('dropped' in body) {
      if (offset === 0) lines.push(`${side}: not kept (${body.dropped})`);
      continue;
    }
    const part = body.text.slice(Math.max(0, offset - start), Math.max(0, offset + BODY_PAGE - start));
    const cut = body.cut ? ` (the first ${body.text.length} characters of more)` : '';
    // Masked JSON is one line that explains itself, and reads better without a second layer of quotes.
    if (part)
      lines.push(`${side}${cut}: ${/^[[{][^\p{Cc}\u2028\u2029]*$/u.test(body.text) ? part : quote(part, BODY_PAGE)}`);
    start += body.text.length;
  }
  const next = offset + BODY_PAGE;
  if (next < start) lines.push(`more: offset=${next} (${start - next} characters)`);
  if (offset > 0 && offset >= start) lines.push(`The bodies end at offset ${start}.`);
  return lines.length > 0
    ? lines
    : ['No body was kept: bodies are kept for fetches, beacons and documents that have ended.'];
}
