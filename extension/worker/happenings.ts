import { askedForApp } from '../../runtime/common/app-links.ts';
import { maskText } from '../../runtime/common/mask.ts';
import { quote } from '../../runtime/common/quote.ts';
import type { Phrase } from '../../runtime/protocol/acting-link.ts';

export interface Dialog {
  type: string;
  message: string;
}

export interface Chooser {
  backendNodeId: number | undefined;
  multiple: boolean;
  session: string | undefined;
}

/** What a tab does that its page script cannot see. */
export type Happening =
  | ({ kind: 'dialog' } & Dialog)
  | ({ kind: 'chooser' } & Chooser)
  | { kind: 'opening' }
  | { kind: 'tab'; chromeTab: number; url: string }
  /** A new tab has shown a page, or turned out not to be one. */
  | { kind: 'tab settled'; chromeTab: number }
  /** `chromeTab` is the tab that was opened only for it. */
  | { kind: 'download'; name: string; chromeTab?: number }
  | { kind: 'app'; url: string }
  | { kind: 'leaving' | 'loaded' | 'moved'; frameId: number }
  | { kind: 'arrived'; frameId: number; url: string }
  | { kind: 'turned back'; frameId: number; error: string };

export function dialogInWords({ type, message }: Dialog): string {
  if (type === 'print') return "Chrome's print dialog is open. Only the person can close it: use browser_handoff";
  const what =
    type === 'beforeunload'
      ? 'a dialog that asks whether to leave the page'
      : `a ${type} dialog ${quote(maskText(message), 300)}`;
  return `${what.replace('a alert', 'an alert')} is open. Answer it with the dialog action`;
}

/** The words for a happening that needs no follow-up to be told. */
export function inWords(happening: Happening): Phrase | undefined {
  switch (happening.kind) {
    case 'dialog':
      return [dialogInWords(happening)];
    case 'chooser':
      return ['a file chooser is waiting. Answer it with upload and no target'];
    case 'tab':
      return ['the tab ', { chromeTab: happening.chromeTab }, ' opened at ', { address: happening.url }];
    case 'download':
      return [`the download of ${quote(happening.name, 120)} began; browser_files lists it`];
    case 'app':
      return [`${askedForApp(happening.url)}. If Chrome asks whether to, only the person can answer`];
    default:
      return undefined;
  }
}
