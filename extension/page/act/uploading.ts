import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import { quote } from '../../../runtime/protocol/quote.ts';
import { judgeState } from '../effects/verdict.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { shows } from '../see/shows.ts';
import { isSeen } from '../see/visibility.ts';
import { arm, armedWatch, arrive } from './gate.ts';
import { requireEnabled } from './pointer.ts';

const MARK = 'data-reins-upload';
const alerts = (): string[] =>
  [...document.querySelectorAll('[role=alert], [class*=error i]')]
    .filter(isSeen)
    .map(({ textContent }) => textContent.trim());

let alertsBefore: string[] = [];

function fileInputOf(element: Element): HTMLInputElement | undefined {
  const inputs = element.matches('input[type=file]') ? [element] : [...element.querySelectorAll('input[type=file]')];
  return inputs.length === 1 ? (inputs[0] as HTMLInputElement) : undefined;
}

/** False where the target is no file input, and must be clicked to open a chooser. */
export function isFileInput(id: number, count: number): boolean {
  const input = fileInputOf(elementFor(id));
  if (!input) return false;
  requireEnabled(input);
  if (count > 1 && !input.multiple)
    throw new PageRefusal('INVALID_ARGUMENT', 'It takes one file.', { target: named(input) });
  return true;
}

/** Lets the debugger find the input, even in a closed shadow root. */
export function markFileInput(id: number, token: string | null): void {
  const input = fileInputOf(elementFor(id));
  if (token) input?.setAttribute(MARK, token);
  else input?.removeAttribute(MARK);
}

export function armUpload(): void {
  alertsBefore = alerts();
  const watch = arm('upload', undefined);
  arrive(watch);
}

/** `kept` is whether the input still holds the files. Many pages read them and empty it. */
export function concludeUpload(names: string[], kept: boolean): Promise<Finding> {
  const watch = armedWatch();
  const listed = names.map((name) => quote(name, 80)).join(', ');
  return judgeState(watch, 'files', () => {
    const alert = alerts().find((text) => text && !alertsBefore.includes(text));
    if (alert) return { holds: false, detail: [`the page got ${listed}, and says ${quote(alert, 160)}`] };
    const holds = kept || watch.work.successes.length > 0 || names.every((name) => shows(name).shown);
    return {
      holds,
      detail: [holds ? `the page has ${listed}` : `the page got ${listed}, emptied the field and shows no sign of it`],
    };
  });
}
