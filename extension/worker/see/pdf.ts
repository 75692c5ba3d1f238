import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { PdfSource, pdfMethods } from '../../../runtime/protocol/pdf-link.ts';
import type { Frame } from '../frame.ts';
import { holdsSecret } from '../held-secrets.ts';
import type { LeasedTab, TabCommands } from '../leased-tab.ts';
import { hasParent, startOf } from '../locate.ts';
import { liftVeils } from './screenshot.ts';
import { childAt, shownOrigin, showsPdf } from './subframes.ts';

const CHUNK_BYTES = 512 * 1024;

/** Chrome's handle on the file that each tab printed last. */
const printed = new WeakMap<LeasedTab, string>();

async function shownIn(frame: Frame | undefined): Promise<PdfSource | null> {
  return frame && (await showsPdf(frame)) ? { document: frame.document, url: frame.url, isLink: false } : null;
}

async function pdfAt(tab: LeasedTab, frame: Frame, id: number): Promise<PdfSource | null> {
  if (await showsPdf(frame)) return shownIn(frame);
  const slot = await frame.call('slotIfFrame', id);
  if (slot !== null) return shownIn(await childAt(tab, frame, slot));
  const named = await frame.call('pdfAddressOf', id);
  if (!named) return null;
  // Such as "Delete report.pdf". Fetching it could do what a click does, with nobody asked.
  if (named.isLink && (await frame.call('riskOf', id, 'click', undefined, undefined)).risk) return null;
  return { ...named, document: frame.document };
}

/** Hides in one document what a screenshot would black out. */
async function prepareForPrint(
  tab: LeasedTab,
  frame: Frame,
  barred: Array<Frame & { parent: Frame }>,
): Promise<number> {
  // So that it is hidden on a site that is not its own, too.
  await holdsSecret(frame);
  const inside = barred.filter(({ parent }) => parent === frame);
  return frame.call('hideForPrint', await Promise.all(inside.map((child) => tab.frames.slotOf(child))));
}

export const pdfCommands: TabCommands<typeof pdfMethods> = {
  async 'pdf.find'(tab, { target }) {
    const { frame, region } = await startOf(tab, target);
    return region === undefined ? shownIn(frame) : pdfAt(tab, frame, region);
  },

  async 'pdf.print'(tab) {
    const top = await tab.frames.top();
    const frames = await tab.frames.all();
    const allowed = frames.filter((frame) => frame.allowed || frame === top);
    const barred = frames.filter(hasParent).filter((frame) => !frame.allowed && frame.parent.allowed);
    try {
      const counts = await Promise.all(
        allowed.map((frame) =>
          prepareForPrint(tab, frame, barred).catch((error) => {
            // A frame that has gone or did not load shows nothing.
            const isEmpty = frame.gone || (error instanceof Refusal && error.message.startsWith('It did not load'));
            if (frame === top || !isEmpty) throw error;
            return 0;
          }),
        ),
      );
      tab.control.isPrintingToFile = true;
      const { stream = '' } = await tab.cdp('Page.printToPDF', {
        printBackground: true,
        preferCSSPageSize: true,
        transferMode: 'ReturnAsStream',
      });
      printed.set(tab, stream);
      const arrived = (await tab.frames.all()).find(
        (frame) => !frame.allowed && !frames.includes(frame) && frame.parent?.allowed,
      );
      if (arrived || top.gone) throw new Refusal('UNSTABLE', 'The page changed while it was printed. Try again.');
      const hiddenSecrets = counts.reduce((sum, count) => sum + count, 0);
      return { hiddenFrames: [...new Set(barred.map(shownOrigin))], hiddenSecrets };
    } finally {
      tab.control.isPrintingToFile = false;
      await liftVeils(allowed);
    }
  },

  async 'pdf.readPrinted'(tab) {
    const handle = printed.get(tab);
    if (!handle) throw new Refusal('UNAVAILABLE', 'The printed file is gone. Try again.');
    const { data, base64Encoded, eof } = await tab.cdp('IO.read', { handle, size: CHUNK_BYTES });
    if (eof) {
      printed.delete(tab);
      await tab.cdp('IO.close', { handle }).catch(logUnless(['pageGone', 'refused'], 'close the printed file'));
    }
    return { base64: base64Encoded ? data : btoa(data), done: eof };
  },
};
