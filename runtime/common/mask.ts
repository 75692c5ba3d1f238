// Replaces secrets in running text and in addresses.
import { MASK, maskKnown } from './known-secrets.ts';
import { announcing, isDoubtfulName, isSecretName, namesRecord, SECRET_WORDS } from './secret-names.ts';
import { isCardNumber, isGenerated, keysIn, UUID } from './secret-shapes.ts';

export { MASK };

/** The mask in an address, which stays ASCII. */
export const URL_MASK = '***';

/** Every form below has one of these, and most lines of prose have none. */
const MAY_HOLD_SECRET = /[\d/?]|[a-z][A-Z]|\S{16}/;

/** Masks what a page shows: card numbers (but for their last four digits), codes, keys, and tokens in addresses. */
export function maskText(shown: string): string {
  // By value first: a mask that goes by shape may take only a part of a named secret.
  const text = maskKnown(shown);
  return MAY_HOLD_SECRET.test(text) ? maskValues(maskAddressesIn(text, ADDRESS_OR_PATH)) : text;
}

/** The same for Reins' own replies, questions and log, in which a bare path is a file's and must stay whole. */
export function maskOutput(text: string): string {
  return maskValues(maskAddressesIn(maskKnown(text), ADDRESS));
}

function maskValues(text: string): string {
  return maskNumbers(maskKeys(maskLabelled(text)));
}

const CARD_NUMBER =
  /(?<![\w.])[2-6](?:\d{12,18}|\d{3}(?:[ \u00a0-]\d{4}){3}|\d{3}[ \u00a0-]\d{6}[ \u00a0-]\d{4,5})(?![A-Za-z\d])/g;
const CODE_WORDS = `(?:${SECRET_WORDS.code}|(?:log|sign)[- ]?in code)`;
const CODE = '(?:\\d{3}[ -]\\d{3}|\\d{4,8})';
const CODE_AFTER_WORDS = new RegExp(`(${CODE_WORDS}(?:\\s|is|[:：是为為]){0,6})${CODE}(?!\\d)`, 'gi');
const CODE_BEFORE_WORDS = new RegExp(`(?<!\\d)${CODE}( is your (?:\\S{1,30} )?${CODE_WORDS})`, 'gi');

function maskNumbers(text: string): string {
  if (!/\d{3}/.test(text)) return text;
  return text
    .replace(CARD_NUMBER, (number) => (isCardNumber(number.replace(/\D/g, '')) ? MASK + number.slice(-4) : number))
    .replace(CODE_AFTER_WORDS, `$1${MASK}`)
    .replace(CODE_BEFORE_WORDS, `${MASK}$1`);
}

/** Its lines may be parted by the marks that stand for a line break, and its end may have been cut off. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----)(?:(?:\s|⏎|\\n){0,8}[A-Za-z\d+/=]{16,})+(?:(?:\s|⏎|\\n){0,8}[A-Za-z\d+/=]{1,15}(?=(?:\s|⏎|\\n){0,8}-----END))?/g;
const LONG_RUN = /[\w.+/=:@~%-]{16,}/g;

/** Masks the access keys that are known by their shape alone. */
export function maskKeys(text: string, mask = MASK): string {
  return text.replace(PRIVATE_KEY, `$1 ${mask}`).replace(LONG_RUN, (run) => {
    if (!isGenerated(run)) return run;
    let masked = '';
    let done = 0;
    for (const { start, end } of keysIn(run)) {
      if (start >= done) masked += run.slice(done, start) + mask;
      done = Math.max(done, end);
    }
    return masked + run.slice(done);
  });
}

const KEY_WORDS = `${SECRET_WORDS.key}|${SECRET_WORDS.password}|bearer|authorization: basic`.replaceAll(' ?', '[ _-]?');
/** Quotes and Markdown's emphasis may stand on either side of the sign. */
const SEPARATOR = /[\s"'*`]{0,5}(?:is:?(?=\s)|[:：=|])?[\s"'*`]{0,5}/.source;
const VALUE = /[\w+/~!@#$%^&-][\w.+/~!@#$%^&-]{6,}[\w+/~!@#$%^&-]={0,2}/.source;
const LABELLED = new RegExp(`((?:${KEY_WORDS})(?:[ _-]?key)?(${SEPARATOR}))(?<!\\w)(${VALUE})`, 'gi');
const COMMIT_HASH = /^[\da-f]{40}$/;

/** Masks a generated value that follows words such as "API key:". */
function maskLabelled(text: string): string {
  return text.replace(LABELLED, (whole, label: string, separator: string, value: string) => {
    const assigned = /is|[:：=]/.test(separator);
    // In a list of commits or records, an id may well follow a title that ends in "token".
    const plausible = assigned || (/\s/.test(separator) && value.length >= 16 && !isOrdinaryId(value));
    return plausible && isGenerated(value) ? label + MASK : whole;
  });
}

const isOrdinaryId = (value: string): boolean => COMMIT_HASH.test(value) || UUID.test(value);

/** Brackets belong to an address only in pairs, so that it ends before the bracket that closes a Markdown link. */
const ADDRESS_PART = '(?:[^\\s"\'`<>()[\\]\\\\…]|\\([^\\s"()]{0,200}\\)|\\[[^\\s"[\\]]{0,200}\\])';
const WITH_HOST = '[a-z][a-z\\d+]{1,20}://|(?:localhost|[a-z\\d-]{1,63}(?:\\.[a-z\\d-]{1,63}){1,8})(?::\\d{1,5})?[/?]';
const addressPattern = (start: string): RegExp =>
  new RegExp(`(?<![\\w./\\\\-])(?:${start})${ADDRESS_PART}{1,4000}(?<![.,;:!?])`, 'gi');
const ADDRESS = addressPattern(WITH_HOST);
const ADDRESS_OR_PATH = addressPattern(`${WITH_HOST}|/`);

function maskAddressesIn(text: string, pattern: RegExp): string {
  return /[/?]/.test(text) ? text.replace(pattern, (address) => maskParts(address, 0)) : text;
}

/** An address with its credentials and secrets masked, and otherwise as it was written. */
export function maskUrl(url: string): string {
  return maskValues(maskParts(maskKnown(url, URL_MASK).slice(0, 4000), 0)).replaceAll(MASK, URL_MASK);
}

/** A sign-in page carries the next address in a parameter, and that one may carry another. */
const MAX_NESTING = 3;

function maskParts(url: string, depth: number): string {
  return url
    .replace(/^([a-z][\w+.-]*:\/\/)[^/?#]*@/i, '$1')
    .replace(/(^(?:[a-z][\w+.-]*:\/\/[^/?#]*)?|#)([^?#;]*)/gi, (_, start: string, path: string) =>
      start === '#' && /^[^/]*=/.test(path) ? start + path : start + maskPath(path),
    )
    .replace(/([?&#;])([^=&#?;]+)=([^&#;]+)/g, (_, mark: string, name: string, value: string) => {
      return `${mark}${name}=${maskParameter(decoded(name), value, depth)}`;
    })
    .replace(/\?([\w.~-]{20,})(?=$|[&#])/, (query, value: string) => (isUnnamedToken(value) ? `?${URL_MASK}` : query));
}

/** As a manual writes it: `YOUR_API_KEY`, `{token}`, `$TOKEN`. */
const PLACEHOLDER = /^(?:[A-Z]{2,12}(?:_[A-Z]{2,12})+|\$?\{+[\w.]+\}+|\$[A-Z_]+)$/;

function maskParameter(name: string, value: string, depth: number): string {
  if (PLACEHOLDER.test(value)) return value;
  if (isSecretName(name) || isDoubtfulName(name) || depth > MAX_NESTING) return URL_MASK;
  const plain = decoded(value);
  if (/^(?:https?:\/)?\//.test(plain)) {
    const masked = maskKeys(maskParts(plain, depth + 1), URL_MASK);
    return masked === plain ? value : encodeURIComponent(masked);
  }
  if (announcesToken(name) && isToken(plain)) return URL_MASK;
  const hasRandomRun = value
    .split(/[^A-Za-z\d]/)
    .some((run) => run.length >= 20 && /[a-z]/i.test(run) && /\d/.test(run));
  return isUnnamedToken(plain) || hasRandomRun ? (namesRecord(name) ? value : URL_MASK) : value;
}

const announcesToken = announcing('link', 'password', 'code', 'key');
/** As in `/reset/<user>/<token>` and `/verify/email/<id>/<token>`. */
const ANNOUNCED_SEGMENTS = 3;
const ASSET = /\.(?:m?js|css|map|png|jpe?g|gif|svg|webp|avif|woff2?)$/i;

const isToken = (value: string): boolean => value.length >= 8 && isGenerated(value) && !ASSET.test(value);

/** Longer than the ids that sites show, and in both cases, unlike a hash or a UUID. */
function isUnnamedToken(value: string): boolean {
  if (!/^[\w.~=+-]{32,}$/.test(value) || ASSET.test(value)) return false;
  const caseChanges = value.match(/[a-z][A-Z](?![a-z]{2})|\d[A-Za-z]/g)?.length ?? 0;
  return /[a-z]/.test(value) && /[A-Z]/.test(value) && caseChanges >= value.length / 10;
}

function maskPath(path: string): string {
  let announced = 0;
  let afterRecordName = false;
  const segments = path.split('/').map((segment) => {
    const plain = decoded(segment);
    const isSecret = announced > 0 ? isToken(plain) : !afterRecordName && isUnnamedToken(plain);
    if (isSecret) return URL_MASK;
    afterRecordName = namesRecord(plain);
    if (afterRecordName) announced = 0;
    else announced = announcesToken(plain) ? ANNOUNCED_SEGMENTS : announced - 1;
    return segment;
  });
  return segments.join('/');
}

/** Unlike `decodeURIComponent`, this takes a stray percent sign. */
function decoded(text: string): string {
  return text.includes('%') ? (new URLSearchParams(`v=${text.replaceAll('&', '%26')}`).get('v') ?? text) : text;
}
