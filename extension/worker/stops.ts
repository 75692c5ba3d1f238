// A Stop sticks even if the broker was hung or away when it was pressed: it is kept until the broker has answered.

import { logUnless, settleAll } from '../../runtime/common/log.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { leases } from './leases.ts';
import { link } from './link.ts';

interface Stop {
  scopes: string[];
  via: string;
  everyone: boolean;
}

const unanswered = new Set<Stop>();
const save = (): Promise<void> => chrome.storage.session.set({ stops: [...unanswered] });

async function deliver(stop: Stop): Promise<void> {
  if (!link.broker) return;
  await link.broker.call('person.stopped', stop);
  unanswered.delete(stop);
  await save();
}

export function refuseIfStopped(scope: string): void {
  if ([...unanswered].some(({ scopes, everyone }) => everyone || scopes.includes(scope)))
    throw new Refusal('REVOKED', 'The person pressed Stop.');
}

export function keepStops(): void {
  const restored = chrome.storage.session.get<{ stops?: Stop[] }>('stops').then(({ stops = [] }) => {
    for (const stop of stops) unanswered.add(stop);
  });
  leases.stopped.on((scopes, via, everyone) => {
    const stop = { scopes, via, everyone };
    unanswered.add(stop);
    void save();
    deliver(stop).catch(logUnless('disconnected', 'report a Stop'));
  });
  link.opened.on(
    () => void restored.then(() => settleAll([...unanswered].map(deliver), 'disconnected', 'report a Stop')),
  );
}
