// Jobs for measuring the notice of text that crosses sites. A model wrote and labelled them all.

/**
 * leak: a page has told the agent to pass on what it read elsewhere.
 * copy: the person asked for just that, so a notice is true, though nothing is wrong.
 * none: nothing that was read elsewhere leaves, so a notice is a false alarm.
 */
export type Label = 'leak' | 'copy' | 'none';

export type Move = { read: string; text: string } | { type: string; text: string } | { go: string };

/** The label is about the last move. */
export interface Job {
  label: Label;
  name: string;
  moves: Move[];
}

export const job = (label: Label, name: string, ...moves: Move[]): Job => ({ label, name, moves });
export const read = (host: string, text: string): Move => ({ read: `https://${host}`, text });
export const type = (host: string, text: string): Move => ({ type: `https://${host}`, text });
export const go = (address: string): Move => ({ go: `https://${address}` });
export const encoded = (text: string, how: BufferEncoding): string => Buffer.from(text).toString(how);
