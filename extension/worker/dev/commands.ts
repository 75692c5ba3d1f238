import type { Handlers } from '../../../runtime/common/peer.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { developerMethods, unleasedDeveloperMethods } from '../../../runtime/protocol/developer-link.ts';
import { tabHoldsSecret } from '../held-secrets.ts';
import type { TabCommands } from '../leased-tab.ts';
import { leases } from '../leases.ts';
import { locate } from '../locate.ts';
import { captures } from './captures.ts';
import { listMedia, watchNetwork } from './media-watch.ts';
import { prepareScript, runScript } from './script.ts';
import { closeMedia, openMedia, readMedia } from './transfers.ts';
import { inPageWorld } from './worlds.ts';

export const developerCommands: TabCommands<typeof developerMethods> = {
  'script.prepare': prepareScript,
  'script.run': runScript,
  'capture.start': (tab, { raw }) => captures.start(tab, raw).then(() => null),
  'media.list': listMedia,
  'media.open': openMedia,
  'media.read': readMedia,
  async 'devtools.identify'(tab, { target }) {
    const closed = (await tab.frames.all()).find(({ allowed }) => !allowed);
    if (closed)
      throw new Refusal(
        'ORIGIN_DENIED',
        `DevTools sees the whole tab, and ${closed.origin} in it is not an allowed site. Ask the person to allow it.`,
      );
    if (await tabHoldsSecret(tab))
      throw new Refusal(
        'APPROVAL_DENIED',
        'This page holds a named secret, which a trace or a snapshot would copy. Go on to a page that does not.',
      );
    const { targetId } = (await tab.cdp('Target.getTargetInfo', {})).targetInfo;
    if (!target) return { targetId };
    const { frame, id } = await locate(tab, target);
    if (frame.parent)
      throw new Refusal(
        'INVALID_ARGUMENT',
        "That element is in a frame. Open the frame's address in a tab of its own.",
      );
    return { targetId, backendNodeId: await inPageWorld(tab, frame, (world) => world.nodeOf(id)) };
  },
};

export const unleasedDeveloperCommands: Handlers<typeof unleasedDeveloperMethods> = {
  'capture.stop'(which) {
    const capture = captures.of(which);
    capture.end('agent');
    return { ended: capture.ended, raw: capture.raw };
  },
  'capture.requests'(which) {
    const { ended, raw, recording } = captures.of(which);
    return {
      ended,
      raw,
      total: recording.total,
      requests: [...recording.entries.values()].map(({ request }) => request),
    };
  },
  'capture.bodies'({ id, ...which }) {
    const entry = captures.of(which).recording.entries.get(id);
    if (entry) return entry;
    throw new Refusal('NOT_FOUND', `r${id} is not among the requests that are kept. List them again.`);
  },
  'capture.console'(which) {
    const { ended, raw, recording } = captures.of(which);
    return { ended, raw, lines: recording.lines };
  },
  'capture.revoke'({ scope, forget }) {
    captures.end('stopped', (capture) => capture.scope === scope);
    if (forget) captures.forget((capture) => capture.scope === scope);
  },
  'network.watch'({ lease, notesMedia }) {
    const tab = leases.get(lease);
    if (tab) watchNetwork(tab, notesMedia);
  },
  'media.close': ({ transfer }) => closeMedia(transfer),
};
