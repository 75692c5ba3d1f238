// What a live view means in DevTools terms. The broker runs it on the agent's own browser, the worker on a leased tab.
import * as z from 'zod';
import { macCommands } from './key-events.ts';
import { MODIFIER_BITS } from './keys.ts';
import { logUnless } from './log.ts';
import type { PageSession } from './page-session.ts';
import { type PickerAnswer, Pickers } from './pickers.ts';
import { type InputResult, NO_CONTROLS, PageControls, type Picture, takesOver, type ViewInput } from './view-data.ts';

const QUALITY = 70;
const MAX_PIXELS = 1600;
const MOUSE = { press: 'mousePressed', release: 'mouseReleased', move: 'mouseMoved' };

const Frame = z.object({
  data: z.string(),
  sessionId: z.number(),
  metadata: z.object({ deviceWidth: z.number(), deviceHeight: z.number() }),
});
const Truth = z.object({ result: z.object({ value: z.boolean().default(false) }) });
const Navigated = z.object({ frame: z.object({ parentId: z.string().optional() }) });
const History = z.object({ currentIndex: z.number(), entries: z.array(z.object({ id: z.number(), url: z.string() })) });

type PageInput = Exclude<ViewInput, PickerAnswer | { kind: 'dismiss' }>;

export interface ScreenListener {
  picture(picture: Picture): void;
  surround(surround: PageControls): void;
}

/** Sends one value at a time. Of those that come meanwhile only the last is kept, so a slow receiver delays nobody. */
export function latestOnly<Value>(send: (value: Value) => Promise<unknown>): (value: Value) => void {
  let waiting: Value | undefined;
  let sending = false;
  async function drain(): Promise<void> {
    sending = true;
    for (let next = waiting; next; next = waiting) {
      waiting = undefined;
      await send(next).catch(logUnless(['pageGone', 'disconnected'], 'send a picture'));
    }
    sending = false;
  }
  return (value) => {
    waiting = value;
    if (!sending) void drain();
  };
}

/** Here the keys are the person's own, so they may cut to their clipboard. */
function commandsFor(modifiers: number, code: string): string[] {
  return modifiers === MODIFIER_BITS.Meta && code === 'KeyX' ? ['cut'] : macCommands(modifiers, code);
}

export class Screen {
  readonly pickers: Pickers;
  readonly #page: PageSession;
  readonly #listener: ScreenListener;
  readonly #listening: Array<() => void>;
  #surround = NO_CONTROLS;
  /** Since the screencast last started: how many pictures have come, and how many had by the last `catchUp`. */
  #pictures = { now: 0, before: -1 };
  #wasResized = false;

  constructor(page: PageSession, listener: ScreenListener) {
    this.#page = page;
    this.#listener = listener;
    this.pickers = new Pickers(page, (picker) => this.#tell({ picker }));
    const moved = (): void => void this.#readHistory().catch(logUnless('pageGone', "read the tab's history"));
    this.#listening = [
      page.on('Page.screencastFrame', (frame) => this.#receive(Frame.parse(frame))),
      page.on('Page.javascriptDialogOpening', (dialog) =>
        this.#tell({ dialog: PageControls.shape.dialog.parse(dialog) }),
      ),
      page.on('Page.javascriptDialogClosed', () => this.#tell({ dialog: null })),
      page.on(
        'Page.frameNavigated',
        (navigated) => Navigated.parse(navigated).frame.parentId ?? this.pickers.dismiss(),
      ),
      ...['frameNavigated', 'navigatedWithinDocument', 'loadEventFired'].map((name) => page.on(`Page.${name}`, moved)),
    ];
  }

  async start(): Promise<void> {
    this.#pictures = { now: 0, before: -1 };
    this.#wasResized = false;
    const format = { format: 'jpeg', quality: QUALITY, maxWidth: MAX_PIXELS, maxHeight: MAX_PIXELS };
    await Promise.all([this.#page.send('Page.startScreencast', format), this.#readHistory()]);
  }

  /**
   * Call this now and then. Chrome drops pictures that come in a burst, and a still page sends no more, so once a burst
   * is over, or if nothing has come at all, this asks for one afresh.
   */
  async catchUp(): Promise<void> {
    const { now, before } = this.#pictures;
    this.#pictures.before = now;
    const isCurrent = now === 1 && !this.#wasResized;
    if (now !== before || isCurrent || this.#surround.dialog) return;
    await Promise.all([this.#page.send('Page.stopScreencast'), this.start()]);
  }

  /** A picture from the middle of a resize can be black, with none after it, so `catchUp` will ask for another. */
  noteResize(): void {
    this.#wasResized = true;
    this.#pictures.before = -1;
  }

  /** Stops listening. The session's owner ends the screencast, or starts its own again. */
  stop(): void {
    for (const stopListening of this.#listening) stopListening();
  }

  async perform(input: ViewInput): Promise<InputResult> {
    if (input.kind === 'option' || input.kind === 'files') await this.pickers.answer(input);
    else if (input.kind === 'dismiss') this.pickers.dismiss();
    else await this.#dispatch(input);
    return { leftPage: input.kind === 'keydown' && input.key === 'Tab' && (await this.#hasNoFocus()) };
  }

  async #dispatch(input: PageInput): Promise<void> {
    if (takesOver(input)) this.pickers.dismiss();
    await this.#page.send(...(await this.#commandFor(input)));
    await this.pickers.lookAfter(input).catch(logUnless('pageGone', 'look for an open list'));
  }

  async #hasNoFocus(): Promise<boolean> {
    const expression = 'document.activeElement === document.body && !document.body.isContentEditable';
    return Truth.parse(await this.#page.send('Runtime.evaluate', { expression })).result.value;
  }

  async #commandFor(input: PageInput): Promise<[string, object]> {
    switch (input.kind) {
      case 'press':
      case 'release':
      case 'move':
        return ['Input.dispatchMouseEvent', { ...input, type: MOUSE[input.kind] }];
      case 'wheel':
        return ['Input.dispatchMouseEvent', { ...input, type: 'mouseWheel' }];
      case 'keydown':
      case 'keyup': {
        const { kind, key, code, keyCode, text, modifiers } = input;
        const type = kind === 'keyup' ? 'keyUp' : text ? 'keyDown' : 'rawKeyDown';
        const commands = kind === 'keydown' ? commandsFor(modifiers, code) : [];
        return [
          'Input.dispatchKeyEvent',
          { type, key, code, text, modifiers, commands, windowsVirtualKeyCode: keyCode },
        ];
      }
      case 'compose': {
        const end = input.text.length;
        return ['Input.imeSetComposition', { text: input.text, selectionStart: end, selectionEnd: end }];
      }
      case 'text':
        return ['Input.insertText', { text: input.text }];
      case 'dialog':
        return ['Page.handleJavaScriptDialog', { accept: input.accept, promptText: input.text }];
      case 'address':
        return ['Page.navigate', { url: input.url }];
      case 'reload':
        return ['Page.reload', {}];
      case 'back':
      case 'forward': {
        const { currentIndex, entries } = await this.#readHistory();
        const entry = entries[currentIndex + (input.kind === 'back' ? -1 : 1)];
        if (!entry) throw new Error(`There is no page to go ${input.kind} to.`);
        return ['Page.navigateToHistoryEntry', { entryId: entry.id }];
      }
    }
  }

  #receive({ data, sessionId, metadata }: z.infer<typeof Frame>): void {
    // At once: Chrome drops frames while it waits, and the one dropped might be the page's last.
    this.#page.send('Page.screencastFrameAck', { sessionId }).catch(logUnless('pageGone', 'acknowledge a picture'));
    this.#pictures.now++;
    this.#listener.picture({ jpeg: data, width: metadata.deviceWidth, height: metadata.deviceHeight });
  }

  async #readHistory(): Promise<z.infer<typeof History>> {
    const history = History.parse(await this.#page.send('Page.getNavigationHistory'));
    const { currentIndex, entries } = history;
    // A tab that Reins opened began on a blank page, which is no place to go back to.
    const isPage = (offset: number): boolean =>
      (entries[currentIndex + offset]?.url ?? 'about:blank') !== 'about:blank';
    this.#tell({ url: entries[currentIndex]?.url ?? '', canGoBack: isPage(-1), canGoForward: isPage(1) });
    return history;
  }

  #tell(change: Partial<PageControls>): void {
    this.#surround = { ...this.#surround, ...change };
    this.#listener.surround(this.#surround);
  }
}
