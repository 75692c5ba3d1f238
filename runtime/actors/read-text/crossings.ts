import { ReadText } from './read-text.ts';

/** What a conversation and its subagents share, to notice text that goes from one site to another. */
export class Crossings {
  readonly read = new ReadText();
  /** The site that each tab was on when the agent came by it. Null for a tab that the agent opened. */
  readonly firstSites = new Map<string, string | null>();
  /** The grant that the person gave for each pair of sites. */
  readonly grants = new Map<string, string>();
}
