import { FRAME_MARK } from '../../../runtime/common/element-line.ts';
import type { PageText, Pointed } from '../../../runtime/protocol/companion-link.ts';
import { MAX_SELECTION_CHARS } from '../../../runtime/protocol/page-link.ts';
import { named } from '../refs.ts';
import { markdown } from '../see/markdown.ts';
import { isControl } from '../see/role.ts';
import { isSecret, MASK, maskText } from '../see/secrets.ts';
import { closestOf, shadowOf } from '../see/tree.ts';
import { cancelPick, float, pick } from './picker.ts';

const ELEMENT_CHARS = 2000;
const TOAST_MS = 4000;
const FRAMES = new RegExp(`${FRAME_MARK}\\d+${FRAME_MARK}\\n*`, 'g');

async function textOf(
  request: Parameters<typeof markdown>[0],
  maxChars: number,
): Promise<Pick<PageText, 'text' | 'cut'>> {
  const reading = await markdown(request);
  const whole = reading.markdown.replace(FRAMES, '').trim();
  return { text: whole.slice(0, maxChars).toWellFormed(), cut: !reading.complete || whole.length > maxChars };
}

function focusedIn(root: DocumentOrShadowRoot): Element | null {
  const shadow = root.activeElement && shadowOf(root.activeElement);
  return (shadow && focusedIn(shadow)) ?? root.activeElement;
}

/** The selection, with the field or the smallest element that holds it. */
function selected(): Pointed | undefined {
  const selection = getSelection();
  const text = selection?.toString().trim();
  if (!selection || !text) return undefined;
  const focused = focusedIn(document);
  const around = selection.getRangeAt(0).commonAncestorContainer;
  const holder = around instanceof Element ? around : (around.parentElement ?? document.body);
  const element = focused?.matches('input, textarea') ? focused : holder;
  // Masked before it is cut, so that no secret is cut in two and missed.
  const shown = closestOf(element, isSecret) ? MASK : maskText(text.slice(0, 2 * MAX_SELECTION_CHARS));
  return { element: named(element), selection: shown.slice(0, MAX_SELECTION_CHARS).toWellFormed() };
}

function pointedAt(target: Element | undefined): Pointed | undefined {
  return target && { element: named(closestOf(target, isControl) ?? target) };
}

/** What the person shares with a conversation. It needs no lease, and sends no input. */
export const companionApi = {
  async currentPage(maxChars: number): Promise<PageText> {
    const { text, cut } = await textOf({ article: true }, maxChars);
    return { url: location.href, title: maskText(document.title), text, cut };
  },
  textWithin: async (region: number): Promise<string> => (await textOf({ region }, ELEMENT_CHARS)).text,
  selected,
  underMenu: (): Pointed | undefined => pointedAt(reinsSentinel.menuTarget?.deref()),
  pick: async (): Promise<Pointed | undefined> => pointedAt(await pick()),
  cancelPick,
  toast(text: string): void {
    const toast = float(
      'inset: auto 16px 16px auto; max-width: 360px; padding: 10px 14px; border-radius: 8px; ' +
        'background: #1f2329; color: #fff; font: 13px/18px system-ui, sans-serif',
    );
    toast.attachShadow({ mode: 'closed' }).append(text);
    setTimeout(() => toast.remove(), TOAST_MS);
  },
};
