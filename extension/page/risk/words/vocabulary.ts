/**
 * One language's words, as comma-separated phrases. Case, accents and punctuation do not count. A phrase matches whole
 * words anywhere in a text, and may use `^`, `$`, `(a|b)` and `?` as a regular expression does. `*` stands for the rest
 * of a word, and `~` for a few words or none.
 */
export interface Vocabulary {
  /** Orders to pay. */
  pay: string;
  /** Orders that pay when an amount is shown with them. */
  acquire: string;
  /** Orders to delete something or end it for good. */
  delete: string;
  /** Weaker orders, which delete unless their surroundings are `trivial`. */
  remove: string;
  /** Weaker still: these delete only what is `valuable`. */
  clear: string;
  valuable: string;
  /** What is put back in a moment, such as a filter or a line of a shopping cart. */
  trivial: string;
  publish: string;
  /** Orders that publish when there is a `message`. */
  send: string;
  message: string;
  /** A wide audience. */
  public: string;
  grant: string;
  /** Roles and rights that give power over an account. */
  privilege: string;
  /** Names that agree to what is shown with them. */
  confirm: string;
  /** Names that may agree, or may only lead to the next page. */
  proceed: string;
  decline: string;
  /** Orders that keep a change, which matters only as much as the change does. */
  saves: string;
  /** Everyday orders that commit to nothing. */
  harmless: string;
  /** Words that undo an order, or only ask about it. */
  negation: string;
  /** Words that make a heading of "pay" or "publish", as in "payment methods". */
  topic: string;
  /** What a text says when agreeing to it would destroy, cost, give access or make public. */
  warnsOfLoss: string;
  warnsOfCharge: string;
  warnsOfAccess: string;
  warnsOfAudience: string;
}

export interface Language extends Vocabulary {
  /** Values of the `lang` attribute. */
  codes: string[];
  /** Set where words are not set apart by spaces, or take endings that no list could cover. */
  unspaced?: true;
}
