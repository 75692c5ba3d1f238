import fc from 'fast-check';

const base64 = (text) => Buffer.from(text).toString('base64');
const HTML = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
export const escapeHtml = (text) => text.replace(/[&<>"']/g, (sign) => HTML[sign]);

/** The ways in which a site writes a value. */
export const ENCODINGS = {
  plain: (value) => value,
  address: encodeURIComponent,
  'address in an address': (value) => encodeURIComponent(encodeURIComponent(value)),
  form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
  json: (value) => JSON.stringify(value).slice(1, -1),
  'json in json': (value) => JSON.stringify(JSON.stringify(value)).slice(3, -3),
  'ascii json': (value) =>
    value.replace(/[^a-z\d]/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  html: escapeHtml,
  markdown: (value) => value.replace(/[\\*_`[\]]/g, '\\$&'),
  base64,
  base64url: (value) => Buffer.from(value).toString('base64url'),
  basic: (value) => base64(`ada:${value}`),
  'basic, one byte later': (value) => base64(`adam:${value}`),
  hex: (value) => Buffer.from(value).toString('hex'),
};

const letters = fc.stringMatching(/^[g-z]{6}$/);
const signs = fc.string({ unit: fc.constantFrom(...' "\'\\&<>%+/=?#*_[]`.(é密😀7Q'), minLength: 1, maxLength: 5 });

/** Passwords that have no shape to be known by. Their letters stand in runs, which show if any part gets through. */
export const passwords = fc.tuple(letters, signs, letters, signs, letters).map((parts) => parts.join(''));

/** The parts of a password, in any of its encodings, that occur in the text. */
export function tracesOf(password, text) {
  const encoded = ['base64', 'basic', 'basic, one byte later', 'hex'].map((name) => ENCODINGS[name](password));
  const parts = [...password.match(/[g-z]{6}/g), ...encoded.map((whole) => whole.slice(8, 20))];
  return parts.filter((part) => text.toLowerCase().includes(part.toLowerCase()));
}
