// Tells a cookie notice from every other overlay. Only a cookie notice is answered unasked, so doubt means no.
import { collapse } from './name.ts';
import { childrenOf } from './tree.ts';
import { isRendered } from './visibility.ts';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'iu');

const COOKIES = /cookie|куки|クッキー|쿠키|çerez|ciasteczk/iu;
/** The site says that it uses cookies. The word alone may be a biscuit, or a link in any dialog's footer. */
const USES_COOKIES = anyOf(
  /\b(?:us(?:es?|ing)|use of|sets?|stor(?:es?|ing of)|places?|accept|allow)(?: all| some| \w+ (?:like|such as))? cookies\b/,
  /\b(?:essential|necessary|optional|functional|analytics?|tracking|advertising|third.party) cookies\b/,
  /\bcookies,? (?:and|or) (?:other |similar )+/,
  /(?:utili[sz]|\busa(?:mos|n)?\b|usiamo|verwend|nutz|gebruik|używ|korzyst|использ|使用|利用).{0,60}(?:cookie|куки|ciasteczk)/,
  /(?:cookie|クッキー|쿠키|çerez).{0,40}(?:verwend|gebruik|使用|利用|사용|kullan)/,
);
const PRIVACY =
  /privacy|your (?:personal )?data|datenschutz|privatsphäre|vie privée|confidentialité|privacidad|prywatno|конфиденциальн|gizlilik|隐私|隱私|プライバシー|개인정보/iu;
const NEUTRAL_TITLE = /^(?:(?:manage )?consent(?: preferences| settings)?$|before you continue|welcome|notice$)/i;
/** Declining one of these has consequences, whatever the same dialog says of cookies. */
const AGREEMENT =
  /\bterms\b|\b(?:agreement|contract)\b|nutzungsbedingungen|\bAGB\b|conditions (?:générales|d.utilisation)|términos|termos|termini|услови[яй]|条款|协议|規約|약관/iu;

const TITLE = 'h1, h2, h3, h4, h5, h6, [role=heading], legend';
const CONTROL = 'a[href], button, [role=button], [role=link]';
const TAKES_TEXT =
  'textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=hidden], [type=button], [type=submit])';
const MAX_ELEMENTS = 1500;

interface Wording {
  titles: string[];
  sentences: string[];
  takesText: boolean;
}

/** What the overlay says, apart from its buttons and from links that stand alone. */
function wordingOf(layer: Element): Wording {
  const titles: string[] = [];
  let takesText = false;
  let elementsLeft = MAX_ELEMENTS;

  function textOf(node: Node): string {
    if (node instanceof Text) return node.data.replace(/\s+/g, ' ');
    if (!(node instanceof Element) || elementsLeft-- < 0 || !isRendered(node)) return '';
    takesText ||= node.matches(TAKES_TEXT);
    const isInSentence = node.localName === 'a' && Boolean(node.previousSibling?.nodeValue?.trim());
    if (node.matches(CONTROL) && !isInSentence) return '\n';
    const text = [...childrenOf(node)].map(textOf).join('');
    if (!node.matches(TITLE)) return getComputedStyle(node).display === 'inline' ? text : `\n${text}\n`;
    titles.push(collapse(text));
    return '\n';
  }

  const sentences = textOf(layer)
    .split(/\n|(?<=[.?!])\s|(?<=[。？！])/)
    .map(collapse)
    .filter((sentence) => /\p{L}/u.test(sentence));
  return { titles: titles.filter(Boolean), sentences, takesText };
}

/** Whether cookies are all that this overlay asks about. `answer` is the name of the control that would be pressed. */
export function isCookieNotice(layer: Element, answer: string): boolean {
  const { titles, sentences, takesText } = wordingOf(layer);
  const lines = [...titles.slice(0, 1), ...sentences];
  const statement = lines.findIndex((line) => USES_COOKIES.test(line));
  if (statement < 0 || takesText) return false;
  if (COOKIES.test(answer)) return true;

  const isOnTopic = (line: string): boolean => COOKIES.test(line) || PRIVACY.test(line) || NEUTRAL_TITLE.test(line);
  const questions = lines.filter((line) => /[?？]$/.test(line));
  const opening = lines.slice(0, statement);
  return [...opening, ...questions].every(isOnTopic) && !lines.some((line) => AGREEMENT.test(line));
}

/** Some notices count closing them as a yes. */
export function takesClosingForConsent(layer: Element): boolean {
  return wordingOf(layer).sentences.some((sentence) =>
    /\b(?:by|if you)\b.*\b(?:clos|dismiss)(?:e|ing)?\b.*\b(?:agree|accept|consent)|chiudendo|en fermant|al cerrar/i.test(
      sentence,
    ),
  );
}
