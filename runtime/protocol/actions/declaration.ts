import type { Wording } from '../../common/languages.ts';

/** What a step's `value` must be. `what` names it in a refusal. */
export type ValueKind =
  | { kind: 'text'; what: string; optional?: true; mayBeEmpty?: true; maxLength?: number; several?: true }
  | { kind: 'choice'; choices: string[]; default?: string; optionalWithTarget?: true }
  | { kind: 'chord' | 'pixels' | 'files' | 'none' };

/** All that the broker needs to know of an action. Its planner is in `extension/worker/act/`. */
export interface ActionDeclaration {
  value: ValueKind;
  /** How a question says it. `{target}`, `{to}` and `{value}` are filled in. */
  wording: Wording;
  /** The choices that are said another way. */
  wordingByChoice?: Record<string, Wording>;
  /** What the model is told of the value, in the description of `browser_act`. */
  help?: string;
  /** A question may show the value. Typed text may be a secret, and clients keep their questions. */
  showsValue?: true;
  /** With no target it goes to the focused element, or to the page. */
  targetOptional?: true;
  /** It needs `to` as well. */
  dropsOnTarget?: true;
  /** It gives its target the focus. */
  takesFocus?: true;
}
