import type { JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { MAX_VIEW_TEXT, MODIFIER_KEYS } from '../../runtime/common/view-data.ts';
import { focusAddress, focusStatus } from './focus.ts';
import type { Link } from './link.ts';
import { words } from './view-text.ts';

/** What a browser reports for a key that its input method has taken. */
const IME_KEY = 229;

export const modifiersOf = (event: MouseEvent | KeyboardEvent): number =>
  +event.altKey | (+event.ctrlKey << 1) | (+event.metaKey << 2) | (+event.shiftKey << 3);

function textOf(event: KeyboardEvent): string {
  const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  if (event.type === 'keyup' || chord) return '';
  return event.key === 'Enter' ? '\r' : [...event.key].length === 1 ? event.key : '';
}

/**
 * The hidden field through which keys and text reach the page. Tab passes over it as over any control, until the person
 * enters the page: by a click, by Enter, or by typing. From then on Tab is the page's, up to its last control.
 */
export function Keyboard({ link, field }: { link: Link; field: RefObject<HTMLTextAreaElement | null> }): JSX.Element {
  const agentHasTab = link.state?.shown?.control === 'agent';
  const isAsked = link.questions.length > 0;
  const setInPage = (inPage: boolean): void => link.update({ inPage });

  // Or a Tab that is meant for Stop or Allow would take the tab, and so withdraw the question.
  useLayoutEffect(() => void (agentHasTab && setInPage(false)), [agentHasTab]);
  useLayoutEffect(() => void (isAsked && setInPage(false)), [isAsked]);

  /** Whether a key that comes before the page was entered is for the page. */
  function enters(event: KeyboardEvent): boolean {
    if (event.type === 'keyup' || ['Tab', 'Escape', ...MODIFIER_KEYS].includes(event.key)) return false;
    setInPage(true);
    if (event.key === 'Enter') event.preventDefault();
    return event.key !== 'Enter';
  }

  async function onKey(event: KeyboardEvent): Promise<void> {
    const { key, code, keyCode, shiftKey } = event;
    if (key === 'Escape' && shiftKey) {
      event.preventDefault();
      return focusStatus();
    }
    if (!link.inPage && !enters(event)) return;
    const pastes = (key === 'v' && (event.ctrlKey || event.metaKey)) || (key === 'Insert' && shiftKey);
    if (event.isComposing || keyCode === IME_KEY || key === 'Dead' || pastes) return;
    event.preventDefault();
    const kind = event.type === 'keyup' ? 'keyup' : 'keydown';
    const result = await link.input({ kind, key, code, keyCode, text: textOf(event), modifiers: modifiersOf(event) });
    if (!result?.leftPage || document.activeElement !== field.current) return;
    if (shiftKey) focusAddress();
    else focusStatus();
  }

  /** Whatever reaches the field without a key of its own: a paste, an emoji, an input method's result. */
  function passText(): void {
    const text = field.current?.value ?? '';
    if (text.length > MAX_VIEW_TEXT) link.update({ fault: words.tooLong });
    else void link.input({ kind: text ? 'text' : 'compose', text });
    if (field.current) field.current.value = '';
  }
  useEffect(() => field.current?.addEventListener('compositionend', passText), []);

  return (
    <>
      <textarea
        ref={field}
        aria-label={words.page}
        aria-describedby="key-hint"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onKeyDown={onKey}
        onKeyUp={onKey}
        // The page keeps the keyboard while the person is in another window, or in one of the page's own cards.
        onBlur={({ relatedTarget }) =>
          relatedTarget instanceof Element && !relatedTarget.closest('.card:not(.question)') && setInPage(false)
        }
        onInput={({ isComposing, currentTarget }) =>
          isComposing ? link.input({ kind: 'compose', text: currentTarget.value }) : passText()
        }
      />
      <p id="key-hint" class="key-hint">
        {link.inPage ? words.leavePage : words.enterPage}
      </p>
    </>
  );
}
