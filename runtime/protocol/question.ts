import * as z from 'zod';
import { LANGUAGES } from '../common/languages.ts';

export const Language = z.enum(LANGUAGES);

const Yes = z.enum(['once', 'conversation', 'always']);
export type Yes = z.infer<typeof Yes>;

/** Something that only the person can decide. */
export const Question = z.object({
  /**
   * routine: an ordinary step or batch. origin: a new site. tab: one of their tabs. risk: the guard. resume: going on.
   * saving: a routine's steps, for good.
   */
  kind: z.enum(['routine', 'origin', 'tab', 'risk', 'resume', 'saving']),
  /** Plain text, in each language, that names the site, the action and the element. Words from a page are quoted in it. */
  text: z.record(Language, z.string()),
  /** The ways to say yes, narrowest first. */
  offers: z.array(Yes),
  /** A yes, however long it lasts, covers one secret and nothing else on the site. */
  aboutSecret: z.boolean().optional(),
  /** For a client that cannot tell which language the person reads. */
  browserLanguage: Language.optional(),
});
export type Question = z.infer<typeof Question>;

/** `unreachable` means that this channel cannot show the question, and the next one is tried. */
export const Answer = z.enum([...Yes.options, 'no', 'unreachable']);
export type Answer = z.infer<typeof Answer>;

/** A client may also reply by a policy of its own, with no person asked. That is no answer either way. */
export const ClientAnswer = z.enum([...Answer.options, 'accepted_unasked', 'declined_unasked']);
export type ClientAnswer = z.infer<typeof ClientAnswer>;
