// What the broker has said for the person's eyes.
import type { Handlers } from '../../../runtime/common/peer.ts';
import type { Deed, Overview, personWorkerForBroker } from '../../../runtime/protocol/person-link.ts';
import { agentTabs } from './agent-tabs.ts';
import { changed } from './changes.ts';
import { noteBrokersMode } from './chosen-mode.ts';

const DEEDS_SHOWN = 5;

/** The overview is there while a broker is. The deeds are newest first. */
export const told: { overview: Overview | undefined; deeds: Deed[] } = { overview: undefined, deeds: [] };

export const personCommands: Handlers<typeof personWorkerForBroker> = {
  'person.overview': (overview) => {
    told.overview = overview;
    noteBrokersMode(overview.accessMode);
    agentTabs.follow(overview.agentTabs);
    changed();
  },
  'person.deed': (deed) => {
    told.deeds = [deed, ...told.deeds].slice(0, DEEDS_SHOWN);
    changed();
  },
};

export function forgetOverview(): void {
  told.overview = undefined;
  noteBrokersMode(null);
}
