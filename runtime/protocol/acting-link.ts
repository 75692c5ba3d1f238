import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { RefusalCode } from '../common/refusal.ts';
import { ActionName, Expectation } from './actions/step.ts';
import { Description } from './meaning.ts';
import { SecretTerms } from './secret.ts';
import { Named, Permit, Target } from './target.ts';

/** A sentence whose elements, tabs and addresses the broker writes out, since it alone knows their refs and ids. */
export const Phrase = z.array(
  z.union([z.string(), Named, z.object({ chromeTab: z.number() }), z.object({ address: z.string() })]),
);
export type Phrase = z.infer<typeof Phrase>;

export const Step = z.object({
  action: z.enum([...ActionName.options, 'navigate']),
  target: Target.optional(),
  to: Target.optional(),
  /** The text, chord, option labels, state, direction, file paths or address, always as a list of strings. */
  values: z.array(z.string()),
  /** The value is a named secret's, and may go only where these terms say. */
  secret: SecretTerms.optional(),
  text: z.string().optional(),
  expect: Expectation.optional(),
  /** Where the batch's next step takes the focus, which tells a fill whether it may leave its field. */
  next: z.enum(['none', 'elsewhere', 'unknown']).optional(),
});
export type Step = z.infer<typeof Step>;

/** No input was sent. */
export const Withheld = z.object({
  code: RefusalCode,
  why: Phrase,
  target: Named.optional(),
  /** The control that would close what covers the target, and whether that is a cookie-consent banner. */
  closer: z.object({ control: Named, consent: z.boolean() }).optional(),
  /** It may pass by itself: the page shows that it is still changing, or a changed number may prove to be a counter. */
  passing: z.boolean().optional(),
});
export type Withheld = z.infer<typeof Withheld>;

export const Ready = z.object({
  target: Named.nullable(),
  /** The origin of the target's own frame. */
  origin: z.string(),
  checks: z.array(z.string()),
  risk: z.string().nullable(),
  /** What a risky step acts on, in the page's words, such as the row to be deleted. */
  subject: z.string().optional(),
  /** For a script: a named secret is within its reach. */
  holdsSecret: z.boolean().optional(),
  /** What its targets mean, for a routine. */
  meanings: z
    .object({ target: Description.optional(), to: Description.optional(), dialog: z.string().optional() })
    .optional(),
});
export type Ready = z.infer<typeof Ready>;

export const Finding = z.object({
  finding: z.enum(['effect', 'nothing', 'mismatch', 'unknown']),
  /** One word for the journal. */
  evidence: z.string(),
  detail: Phrase,
  /** The page wrote to its site. */
  wrote: z.boolean().optional(),
  /** A field that an earlier step filled, and that lost its text when this step took the focus from it. */
  undid: z.object({ field: Named, detail: Phrase }).optional(),
});
export type Finding = z.infer<typeof Finding>;

export const Condition = z.object({
  text: z.string().optional(),
  gone: z.string().optional(),
  url: z.string().optional(),
  target: Target.optional(),
  load: z.boolean().optional(),
});
export type Condition = z.infer<typeof Condition>;

export const actingMethods = {
  /** What these targets are just now, for a question to the person. */
  'step.describe': {
    params: z.object({ permit: Permit, targets: z.array(Target.nullable()) }),
    result: z.array(Named.nullable()),
  },
  /** The field that a secret would go into, and its frame's origin. With `terms`, it must also be fit for them. */
  'secret.findField': {
    params: z.object({ permit: Permit, target: Target, terms: SecretTerms.optional() }),
    result: z.union([Withheld, z.object({ field: Named, origin: z.string() })]),
  },
  'step.prepare': {
    params: z.object({ permit: Permit, action: z.string(), step: Step }),
    result: z.union([Withheld, Ready]),
  },
  /** Carries out the prepared step, once. If it is verified, the checks of the `following` step begin at once. */
  'step.dispatch': {
    params: z.object({ permit: Permit, action: z.string(), following: Step.optional() }),
    result: z.union([Withheld, Finding]),
  },
  /** Effects that came after their step was answered. */
  'step.late': { params: z.object({ permit: Permit }), result: z.array(Phrase) },
  /** The top frame's text as it is shown, for a routine to read a value from. */
  'page.text': { params: z.object({ permit: Permit }), result: z.string() },
  wait: {
    params: z.object({ permit: Permit, condition: Condition, timeoutMs: z.number() }),
    result: z.object({ unmet: Phrase.nullable(), caveat: z.string().optional() }),
  },
} satisfies Methods;
