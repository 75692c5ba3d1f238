// `fill` with a named secret.
import type { Step } from '../../../runtime/protocol/acting-link.ts';
import type { SecretTerms } from '../../../runtime/protocol/secret.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { hearsOnlyKeys } from './key-listeners.ts';
import type { Plan } from './plan.ts';
import { FIELD_CHECKS, reachField, sendPieces, textPlan, wakeField } from './text-input.ts';

/** The field that a target stands for, and its frame's origin. With `terms`, it must also be fit for such a secret. */
export async function findSecretField(tab: LeasedTab, target: Target, terms: SecretTerms | undefined) {
  const { frame, id } = await locate(tab, target);
  const { field, origin } = await frame.call('findSecretField', id);
  if (terms) await frame.call('checkSecretField', field.handle.id, terms);
  return { frame, field, origin };
}

export async function planSecretFill(tab: LeasedTab, step: Step, terms: SecretTerms): Promise<Plan> {
  const [text = ''] = step.values;
  // The value goes to this frame only once it has passed.
  const { frame, field } = await findSecretField(tab, step.target as Target, terms);
  await reachField(frame, field.handle.id);
  const { kind } = await frame.call('armText', field.handle.id, { action: 'fill', text, next: step.next });
  // Taking the focus has run the page's handlers.
  await frame.call('checkSecretField', field.handle.id, terms);
  const asKeys = kind !== 'plain' || (await hearsOnlyKeys(tab));
  const insert = async (piece: string): Promise<void> => {
    tab.input.count();
    await frame.call('insertSecret', piece, terms, asKeys);
  };
  const pieces = asKeys ? [...text].map((key) => () => insert(key)) : [() => insert(text).then(() => wakeField(tab))];
  const plan = textPlan(tab, frame, field, () => sendPieces(frame, pieces), true);
  return { ...plan, checks: [...FIELD_CHECKS, 'origin of the frame', 'kind of field'] };
}
