// The page's side of `fill`, and the calls that the worker makes for text and keys.
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { elementFor, named } from '../refs.ts';
import { armCellCommit, armCellKey, beginEditing, cellOf, concludeCell, findCellEditor } from './cells.ts';
import { insertLines } from './clipboard.ts';
import { fieldOf, findField, isReadOnly, surfaceFor } from './fields.ts';
import { dayOf } from './formatting.ts';
import { armList, armStepped, type KeyStepping } from './key-step.ts';
import { beginPicking, closePicker, findConfirmButton, nextCalendarMove } from './pickers.ts';
import { requireEnabled } from './pointer.ts';
import { armKey, concludeKey, isAllSelected } from './pressing.ts';
import { bringInReach } from './reachable.ts';
import { armThumb, concludeThumbs, planThumbs, readThumb, thumbsOf } from './sliders.ts';
import {
  type ArmedText,
  armText,
  concludeText,
  isEditorConfirmed,
  isPickerOpen,
  keepsFocus,
  noteEditorStart,
  noteEditorText,
  type TextRequest,
} from './typing.ts';
import { describeText } from './values.ts';

/** How the value will go in. `surface` is what must be in reach, which is often the field itself. */
export type ArmedFill = { field: Named; surface: number } & (
  | { way: 'text'; typing: ArmedText }
  | { way: 'keyStep'; stepping: KeyStepping }
  | { way: 'thumbs'; order: number[] }
  | { way: 'calendar'; year: number; open: boolean }
  | { way: 'cell' }
  | { way: 'already'; detail: Phrase }
);

function reached(field: Element): { field: Named; surface: number } {
  requireEnabled(field);
  // Text goes to the focus wherever the field is, so it need not be still.
  const surface = bringInReach(field);
  const subject = named(field);
  return { field: subject, surface: (surface === field ? subject : named(surface)).handle.id };
}

/** All of a fill's checks, in one trip. */
async function armFill(aimed: number, text: string, next: TextRequest['next']): Promise<ArmedFill> {
  const element = elementFor(aimed);
  const thumbs = thumbsOf(element);
  if (thumbs[0]) {
    const order = planThumbs(element, thumbs, text);
    const place = { surface: reached(thumbs[0]).surface, field: named(element) };
    return order.length > 0 ? { ...place, way: 'thumbs', order } : { ...place, way: 'already', detail: ['it is so'] };
  }
  const input = fieldOf(element);
  const cell = input ? undefined : cellOf(element);
  if (cell) {
    beginEditing(cell);
    return { ...reached(cell), way: 'cell' };
  }
  const day = dayOf(text);
  if (day && input instanceof HTMLInputElement && isReadOnly(input)) {
    const place = reached(input);
    const { already, open } = beginPicking(input, day);
    if (already) return { ...place, way: 'already', detail: describeText(input, true) };
    return { ...place, way: 'calendar', year: day.year, open };
  }
  const { field, kind } = findField(aimed, true);
  const { id } = field.handle;
  const place = reached(elementFor(id));
  if (kind === 'stepped') return { ...place, way: 'keyStep', stepping: armStepped(id, text) };
  if (kind === 'list') return { ...place, way: 'keyStep', stepping: armList(id, [text]) };
  return { ...place, way: 'text', typing: await armText(id, { action: 'fill', text, next }) };
}

export const fieldApi = {
  findField,
  surfaceFor,
  armFill,
  armText,
  armStepped,
  keepsFocus,
  insertLines,
  noteEditorStart,
  isEditorConfirmed,
  noteEditorText,
  concludeText,
  armKey,
  concludeKey,
  isAllSelected,
  armThumb,
  readThumb,
  concludeThumbs,
  isPickerOpen,
  nextCalendarMove,
  findConfirmButton,
  closePicker,
  findCellEditor,
  armCellKey,
  armCellCommit,
  concludeCell,
};
