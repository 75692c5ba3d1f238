// What passes between the broker and the thread that reads a PDF.

export interface PdfJob {
  data: Uint8Array;
  /** The folder of the tables that give Chinese, Japanese and Korean fonts their characters. */
  cMaps: string;
  /** Only this page, counted from 1. */
  page?: number;
}

export type PdfMessage =
  | { kind: 'opened'; pageCount: number }
  /** `text` is null for a page that is damaged. */
  | { kind: 'page'; number: number; text: string | null }
  | { kind: 'unreadable'; why: 'locked' | 'damaged' }
  | { kind: 'done' };
