import { type Chord, parseChord } from '../../../runtime/common/keys.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Frame } from '../frame.ts';
import { isMac } from '../input.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate, locateFocus } from '../locate.ts';
import { clipboardOf, putOnClipboard } from './clipboard.ts';
import { sendAndJudge } from './follow-up.ts';
import { effect, type Plan } from './plan.ts';
import { pasteText, reachField } from './text-input.ts';

type Transfer = 'copy' | 'cut' | 'paste';

function transferOf({ modifiers, key }: Chord): Transfer | undefined {
  const mod = modifiers.includes('Control') || modifiers.includes('Meta');
  if (key.code === 'Insert' && modifiers.length > 0) return mod ? 'copy' : 'paste';
  if (key.code === 'Delete' && modifiers.join() === 'Shift') return 'cut';
  return mod ? ({ KeyC: 'copy', KeyX: 'cut', KeyV: 'paste' } as Record<string, Transfer>)[key.code] : undefined;
}

async function transfer(tab: LeasedTab, frame: Frame, chord: Chord, kind: Transfer): Promise<Finding | Withheld> {
  let copied = false;
  const send = async (): Promise<void> => {
    // With no key code the page sees the chord, and Chrome does not run its command on the person's clipboard.
    await tab.input.press({ ...chord, key: { ...chord.key, keyCode: 0 } });
    if (kind === 'paste') {
      const clip = clipboardOf(tab);
      if (clip['text/plain']) await pasteText(tab, frame, clip);
      return;
    }
    const { clip, remove } = await frame.call('copy', kind);
    copied = Object.keys(clip).length > 0;
    if (copied) putOnClipboard(tab, clip);
    if (remove) await tab.input.press(parseChord('Backspace', isMac));
  };
  const result = await sendAndJudge(tab, {
    frame,
    send,
    conclude: (mayLeave) => frame.call('concludeEffects', mayLeave),
  });
  return copied && kind === 'copy' ? effect('clipboard', "the selection is on this conversation's clipboard") : result;
}

const isSelectAll = ({ modifiers, key }: Chord): boolean =>
  key.code === 'KeyA' && modifiers.join() === (isMac ? 'Meta' : 'Control');

async function pressAndJudge(tab: LeasedTab, frame: Frame, chord: Chord): Promise<Finding | Withheld> {
  const result = await sendAndJudge(tab, {
    frame,
    send: () => tab.input.press(chord),
    conclude: (mayLeave) => frame.call('concludeKey', mayLeave),
  });
  const didNothing = 'finding' in result && result.finding === 'nothing';
  const wasSo = didNothing && isSelectAll(chord) && (await frame.call('isAllSelected'));
  return wasSo ? effect('selection', 'all of its text is selected') : result;
}

export async function planPress(tab: LeasedTab, { target: wanted, values: [written = ''] }: Step): Promise<Plan> {
  const chord = parseChord(written, isMac);
  const { frame, id } = wanted ? await locate(tab, wanted) : await locateFocus(tab);
  if (wanted && id !== undefined) await reachField(frame, id);
  const { target, inTerminal } = await frame.call('armKey', wanted && id);
  const meant = transferOf(chord);
  // In a terminal Control+C interrupts, and Control+X is a key like any other.
  const isForProgram = inTerminal && meant !== 'paste' && chord.modifiers.join() === 'Control';
  const kind = isForProgram ? undefined : meant;
  return {
    frame,
    target,
    checks: wanted ? ['meaning', 'visible', 'enabled', 'hit test', 'focus'] : ['focus'],
    perform: () => (kind ? transfer(tab, frame, chord, kind) : pressAndJudge(tab, frame, chord)),
  };
}
