// What the broker has said for the person's eyes.
import type { Handlers } from '../../../runtime/common/peer.ts';
import type { Overview, personWorkerForBroker, RecentStep } from '../../../runtime/protocol/person-link.ts';
import { agentTabs } from './agent-tabs.ts';
import { changed } from './changes.ts';
import { noteBrokersMode } from './chosen-mode.ts';

const STEPS_SHOWN = 5;

/** The overview is there while a broker is. The recentSteps are newest first. */
export const told: { overview: Overview | undefined; recentSteps: RecentStep[] } = {
  overview: undefined,
  recentSteps: [],
};

export const personCommands: Handlers<typeof personWorkerForBroker> = {
  'person.overview': (overview) => {
    told.overview = overview;
    noteBrokersMode(overview.accessMode);
    agentTabs.follow(overview.agentTabs);
    changed();
  },
  'person.step': (step) => {
    told.recentSteps = [step, ...told.recentSteps].slice(0, STEPS_SHOWN);
    changed();
  },
};

export function forgetOverview(): void {
  told.overview = undefined;
  noteBrokersMode(null);
}
