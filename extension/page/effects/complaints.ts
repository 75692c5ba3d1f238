// Finds the messages in which a page says that something went wrong.
import { quote } from '../../../runtime/common/quote.ts';
import { hasAtMost } from '../see/handlers.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { allRoots, parentOf, referencedBy } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import { textOf } from './shown-text.ts';
import { lineageOf } from './unmarked.ts';
import { tellsOfError, tellsOfSuccess } from './wording.ts';

export interface Complaint {
  text: string;
  /** What shows it to be an error: only its colour, its markup or its words, or several such signs at once. */
  signs: 'colour' | 'one' | 'several';
}

export interface Circumstances {
  /** A form was submitted, or something was written to a site. */
  sent: boolean;
  /** A request failed, or the page threw. */
  faulted: boolean;
  /** What the fields held. The page may show it back, and "Error on checkout" is a fine title for a ticket. */
  entered: string[];
}

const MAX_ELEMENTS = 30;
const MAX_TEXT = 300;
const MAX_CANDIDATES = 100;

const LIVE = '[role=alert], [role=status], [aria-live=assertive], [aria-live=polite], output';
const NOTICE_NAME =
  /(?:^|[\s_-])(?:toast|snack(?:bar)?|flash|alert|notif(?:y|ication)|notice|callout|feedback)(?:$|[\s_-])/i;
const ERROR_NAME =
  /(?:^|[\s_-])(?:err|error(?:s|list|note|msg|box)?|invalid|danger|negative|destructive|critical|fail(?:ed|ure)?)(?:$|[\s_-])/i;
/** `no-error`, or a style for another state such as `invalid:border-red`. */
const NOT_A_MARK = /\S*(?:\bno-|boundary|:)\S*/gi;
const KIND_ATTRIBUTES = ['id', 'class', 'data-type', 'data-variant', 'data-status', 'data-severity', 'type', 'variant'];
const CONTROL = 'a, button, input, select, textarea, [role=button], [role^=menuitem], [role=option], [role=tab]';
const FIELD = 'input:not([type=hidden]), select, textarea';
const ROW = 'li, tr, article, pre, code, [role=row], [role=listitem], [role=log], [role=treeitem], [contenteditable]';
const POSSIBLE_MESSAGE = [
  LIVE,
  ...['err', 'invalid', 'danger', 'negative', 'destructive', 'alert', 'flash', 'toast', 'notice'].map(
    (part) => `[class*=${part} i]`,
  ),
  '[id*=error i]',
].join();

/** An element's classes and the like, with `colorError` read as two words. */
function namesOf(element: Element): string {
  const names = KIND_ATTRIBUTES.map((attribute) => element.getAttribute(attribute) ?? '').join(' ');
  return names.replace(NOT_A_MARK, '').replace(/([a-z])([A-Z])/g, '$1-$2');
}

/** The element, and the few boxes around it that hold nothing but messages. */
function boxesAround(element: Element): Element[] {
  const boxes = [element];
  for (let box = parentOf(element); box && boxes.length < 5; box = parentOf(box)) {
    if (box.matches('body, main, form') || !hasAtMost(3 * MAX_ELEMENTS, box) || box.querySelector(FIELD)) break;
    boxes.push(box);
  }
  return boxes;
}

function isRed(color: string): boolean {
  // Styles come in many colour spaces. A canvas gives any of them as bytes.
  const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!context) return false;
  context.fillStyle = color;
  context.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = context.getImageData(0, 0, 1, 1).data;
  return alpha > 128 && red > 120 && red > 1.9 * green && red > 1.7 * blue && green - blue < 45;
}

function looksRed(parts: Element[]): boolean {
  const styles = parts.map((part) => getComputedStyle(part));
  return [...new Set(styles.flatMap(({ color, backgroundColor }) => [color, backgroundColor]))].some(isRed);
}

function withoutEchoes(text: string, entered: string[]): string {
  if (entered.some((value) => value.includes(text))) return '';
  return entered.reduce((rest, value) => (value.length > 3 ? rest.replace(value, '') : rest), text);
}

/** Judges one small piece of the page as a message. */
function complaintIn(node: Node, { sent, faulted, entered }: Circumstances): Complaint | undefined {
  const element = node instanceof Element ? node : parentOf(node);
  if (!element || element.closest(CONTROL) || !isSeen(element)) return undefined;
  const text = textOf(node);
  if (!text || text.length > MAX_TEXT || tellsOfSuccess(text)) return undefined;

  const around = boxesAround(element);
  const inner = node === element ? [...element.querySelectorAll('*')] : [];
  const inside = inner.filter((each) => !each.closest(CONTROL) && isSeen(each));
  const isNamed = (name: RegExp) => (each: Element) => name.test(namesOf(each));
  const isAnnounced = [...around, ...inside].some((each) => each.matches(LIVE) || isNamed(NOTICE_NAME)(each));
  if (!isAnnounced && !sent && !faulted) return undefined;

  // A row that was added may well carry a red badge, or tell of an error elsewhere.
  const isRow = element.closest(ROW) !== null && !isAnnounced;
  const isMarked = [...around, ...(isRow ? [] : inside)].some(isNamed(ERROR_NAME));
  const ownWords = withoutEchoes(text, entered);
  // The star beside a required field is often marked as an error.
  if (!/\p{L}/u.test(ownWords)) return undefined;
  const isWorded = !isRow && tellsOfError(ownWords, faulted);
  if (isMarked && (isWorded || around.some(({ role }) => role === 'alert'))) return { text, signs: 'several' };
  if (isMarked || isWorded) return { text, signs: 'one' };
  return sent && !isRow && text.length > 8 && looksRed([element, ...inside]) ? { text, signs: 'colour' } : undefined;
}

function isSmall(node: Node): boolean {
  if (!(node instanceof Element)) return true;
  // With a field or a choice of buttons it asks something, as a warning before a deletion does.
  return hasAtMost(MAX_ELEMENTS, node) && !node.querySelector(FIELD) && node.querySelectorAll('button').length < 3;
}

function messagesUnder(root: Document | Element): Element[] {
  const found = allRoots(root).flatMap((each) => [...each.querySelectorAll(POSSIBLE_MESSAGE)].slice(0, MAX_CANDIDATES));
  return found.filter((each) => isSmall(each) && !each.closest('tr, pre, code, article, [role=row], [role=log]'));
}

/** The first complaint among nodes that a step has added, changed or revealed. */
export function complaintAmong(nodes: Node[], circumstances: Circumstances): Complaint | undefined {
  const expectsAnswer = circumstances.sent || circumstances.faulted;
  const candidates = nodes.slice(0, MAX_CANDIDATES).flatMap((node) => {
    if (!node.isConnected) return [];
    if (!(node instanceof Element)) return [node];
    if (!expectsAnswer && node.querySelectorAll('button').length > 1) return [];
    if (isSmall(node)) return [node];
    return expectsAnswer ? messagesUnder(node) : [];
  });
  return clearestOf(candidates.flatMap((node) => complaintIn(node, circumstances) ?? []));
}

export function clearestOf(complaints: Complaint[]): Complaint | undefined {
  return complaints.find(({ signs }) => signs !== 'colour') ?? complaints[0];
}

/** The error messages that the whole page shows now. Near a form, plain text is read too. */
export function complaintsShown(form: Element | undefined, entered: string[]): Complaint[] {
  const near = form?.parentElement?.querySelectorAll('h1, h2, h3, p, div, span, font, strong, b, small') ?? [];
  const plain = [...near].slice(0, 400).filter((each) => hasAtMost(2, each) && isSmall(each) && !each.closest('label'));
  const circumstances = { sent: true, faulted: false, entered };
  return [...messagesUnder(document), ...plain].flatMap((element) => complaintIn(element, circumstances) ?? []);
}

/** The page's own message about a field: the one that the field names, or one in the box that holds this field alone. */
function messageBeside(field: Element): string | undefined {
  const circumstances = { sent: true, faulted: false, entered: [] };
  const stated = ['aria-errormessage', 'aria-describedby'].flatMap((name) => referencedBy(field, name));
  const boxes = lineageOf(field)
    .slice(1, 7)
    .filter((box) => !box.matches('form, body, html') && hasAtMost(3 * MAX_ELEMENTS, box))
    .filter((box) => box.querySelectorAll(FIELD).length <= 1);
  const found = [...stated, ...boxes.flatMap(messagesUnder)].flatMap((each) => complaintIn(each, circumstances) ?? []);
  return clearestOf(found)?.text ?? (field.ariaInvalid === 'true' ? stated.map(textOf).find(Boolean) : undefined);
}

export const isMarkedAsError = (classes: string): boolean =>
  ERROR_NAME.test(classes.replace(NOT_A_MARK, '').replace(/\bng-\S+/g, ''));

/** What the page or the browser says is wrong with a field, quoted. Empty if neither finds fault with it. */
export function complaintAbout(field: Element): string {
  const native = (field as HTMLInputElement).validationMessage;
  if (!native && field.ariaInvalid !== 'true' && !isMarkedAsError(field.getAttribute('class') ?? '')) return '';
  // The browser's message can quote the value.
  const fallback = native && !isSecret(field) ? maskText(native) : 'invalid';
  return quote(messageBeside(field) ?? fallback, 160);
}
