import * as z from 'zod';
import type { Methods } from '../common/peer.ts';
import { Chunk } from './developer-link.ts';
import { Permit, Target } from './target.ts';

export const MAX_PDF_BYTES = 50_000_000;

export const PdfSource = z.object({
  /** The document through which it is fetched. */
  document: z.string(),
  url: z.string(),
  /** Only a link names it: the browser has not loaded it. */
  isLink: z.boolean(),
});
export type PdfSource = z.infer<typeof PdfSource>;

export const pdfMethods = {
  /** The PDF that the tab shows, or that the target shows or links to. */
  'pdf.find': { params: z.object({ permit: Permit, target: Target.optional() }), result: PdfSource.nullable() },
  /** Prints the page, less what the agent may not see. `pdf.readPrinted` then gives the file. */
  'pdf.print': {
    params: z.object({ permit: Permit }),
    result: z.object({ hiddenFrames: z.array(z.string()), hiddenSecrets: z.number() }),
  },
  'pdf.readPrinted': { params: z.object({ permit: Permit }), result: Chunk },
} satisfies Methods;
