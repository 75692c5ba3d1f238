/** An engine other than the extension, working on one tab that a lease has lent it. */
export interface Provider {
  /** It only records just now, so the extension may act meanwhile. That is how an interaction is traced. */
  readonly recording: boolean;
  readonly gone: boolean;
  end(): void;
}
