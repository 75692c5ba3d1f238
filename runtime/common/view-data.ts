// What goes to and from a live view: the person's input, and pictures of the page.
import * as z from 'zod';

export const MAX_VIEW_TEXT = 100_000;
/** Of all the files that are chosen at once. */
export const MAX_VIEW_FILE_BYTES = 25 * 2 ** 20;

const point = { x: z.number(), y: z.number() };
/** DevTools' bits: Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15);
const text = z.string().max(MAX_VIEW_TEXT);
const keyName = z.string().max(40);

/** Something that the person does in a live view. Points are in the page's CSS pixels. */
export const ViewInput = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal(['press', 'release', 'move']),
    ...point,
    button: z.enum(['none', 'left', 'middle', 'right']),
    buttons: z.int(),
    clickCount: z.int(),
    modifiers,
  }),
  z.object({ kind: z.literal('wheel'), ...point, deltaX: z.number(), deltaY: z.number(), modifiers }),
  z.object({
    kind: z.literal(['keydown', 'keyup']),
    key: keyName,
    code: keyName,
    keyCode: z.int(),
    text: keyName,
    modifiers,
  }),
  /** `compose` is an input method's text so far; `text` is what it settles on, or a paste. */
  z.object({ kind: z.literal(['compose', 'text']), text }),
  z.object({ kind: z.literal('dialog'), accept: z.boolean(), text }),
  z.object({ kind: z.literal('address'), url: z.string().max(8000) }),
  /** The answers to a picker. `dismiss` closes it with none. */
  z.object({ kind: z.literal('option'), index: z.int().min(0), label: z.string() }),
  z.object({
    kind: z.literal('files'),
    files: z.array(z.object({ name: z.string(), type: z.string(), lastModified: z.number(), base64: z.string() })),
  }),
  z.object({ kind: z.literal('dismiss') }),
  z.object({ kind: z.literal(['back', 'forward', 'reload']) }),
]);
export type ViewInput = z.infer<typeof ViewInput>;

export const MODIFIER_KEYS = ['Alt', 'Control', 'Meta', 'Shift'];

/** Whether this input takes the tab from the agent. The rest only goes with such input. */
export function takesOver(input: ViewInput): boolean {
  if (input.kind === 'keydown') return !MODIFIER_KEYS.includes(input.key);
  return !['move', 'release', 'keyup', 'dismiss'].includes(input.kind);
}

/** `leftPage`: it was a Tab key that went past the page's last control, or back past its first. */
export const InputResult = z.object({ leftPage: z.boolean() });
export type InputResult = z.infer<typeof InputResult>;

export const Size = z.object({ width: z.int().min(1).max(8000), height: z.int().min(1).max(8000) });
export type Size = z.infer<typeof Size>;

/** A JPEG in base64, and the size of the viewport that it shows. */
export const Picture = z.object({ jpeg: z.string(), width: z.number(), height: z.number() });
export type Picture = z.infer<typeof Picture>;

/** A native list or a file chooser that the person has opened. */
export const Picker = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('list'),
    options: z.array(z.object({ index: z.int(), label: z.string(), group: z.string(), disabled: z.boolean() })),
    selected: z.int(),
  }),
  z.object({ kind: z.literal('files'), multiple: z.boolean(), accept: z.string() }),
]);
export type Picker = z.infer<typeof Picker>;

/** What a browser would show around the page. */
export const PageControls = z.object({
  url: z.string(),
  canGoBack: z.boolean(),
  canGoForward: z.boolean(),
  dialog: z.object({ type: z.string(), message: z.string(), defaultPrompt: z.string().default('') }).nullable(),
  picker: Picker.nullable(),
});
export type PageControls = z.infer<typeof PageControls>;

export const NO_CONTROLS: PageControls = { url: '', canGoBack: false, canGoForward: false, dialog: null, picker: null };
