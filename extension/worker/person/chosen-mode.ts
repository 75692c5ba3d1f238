// An agent may have a shell, and with it the broker's settings. So the choice of restricted mode is kept here too.

import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Overview } from '../../../runtime/protocol/person-link.ts';
import { words } from '../../ui/popup-text.ts';
import { changed } from './changes.ts';
import { notify, showPopup } from './notifications.ts';

const KEY = 'choseRestricted.v1';

let remembered: boolean | undefined;
let brokers: Overview['accessMode'] = null;
let warning: AbortController | undefined;

/** Nothing may be granted before this ends. */
export const modeRecalled = chrome.storage.local.get(KEY).then((saved) => {
  remembered ??= saved[KEY] === true;
  review();
});

export const isWidened = (): boolean => remembered === true && brokers === 'personal';

/** `null` is a broker with no chosen mode, or none at all. */
export function noteBrokersMode(mode: Overview['accessMode']): void {
  brokers = mode;
  if (mode === 'restricted' && !remembered) remember(true);
  review();
}

export function confirmPersonal(): void {
  if (isWidened()) remember(false);
  review();
}

export function requireConfirmedMode(): void {
  if (!isWidened()) return;
  throw new Refusal(
    'APPROVAL_DENIED',
    'The person chose restricted mode in this browser, and Reins is now in personal mode. ' +
      'Ask them to open the Reins popup and choose between the two.',
  );
}

function remember(restricted: boolean): void {
  remembered = restricted;
  void chrome.storage.local.set({ [KEY]: restricted });
}

function review(): void {
  if (isWidened() && !warning) {
    warning = new AbortController();
    notify(words.widened, words.answerInPopup, showPopup, warning.signal);
  } else if (!isWidened()) {
    warning?.abort();
    warning = undefined;
  }
  changed();
}
