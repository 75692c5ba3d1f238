import type { Ready } from '../../protocol/acting-link.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { InputStep } from '../../protocol/routine.ts';
import { noteDone } from '../shared/job.ts';
import type { ActionReport, LeasedTab } from '../shared/leased-tab.ts';
import type { CheckedStep } from './steps.ts';

/** How a step stood when its checks had passed. */
export interface Prepared {
  ready: Ready;
  url: string;
}

function writtenValue({ action, value, values }: CheckedStep): InputStep['value'] {
  const { kind } = actions[action].value;
  if (kind === 'pixels') return values.join();
  const texts = kind === 'files' ? [value ?? []].flat().map(String) : values;
  return texts.length > 1 ? texts : texts[0];
}

/** Keeps a verified step for a routine. */
export function noteStep(
  tab: LeasedTab,
  step: CheckedStep,
  { ready, url }: Prepared,
  { evidence, wrote }: Pick<ActionReport, 'evidence' | 'wrote'>,
): void {
  const { action, secret, text, expect, dismiss } = step;
  const named = ready.target ? { role: ready.target.role, name: ready.target.name } : undefined;
  const goesToFocus = !step.target && ['press', 'type', 'paste'].includes(action);
  const message = ready.meanings?.dialog;
  const dialog = message === undefined ? undefined : { role: 'dialog', name: message };
  const done: InputStep = {
    action,
    site: ready.origin,
    target: step.target ? named : undefined,
    focus: goesToFocus ? named : dialog,
    to: step.to ? { role: 'generic', name: ready.meanings?.to?.name ?? '' } : undefined,
    value: writtenValue(step),
    secret,
    text,
    expect,
    dismiss,
    evidence,
    risk: ready.risk ?? undefined,
    writes: wrote || undefined,
  };
  noteDone(tab, done, { url, meanings: ready.meanings });
}
