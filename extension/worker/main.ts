// The service worker. Chrome wakes it only for listeners that are added here, on its first turn.
import './no-eval.ts';
import { followSteps } from './act/steps.ts';
import { listenToDebugger } from './cdp.ts';
import { serve } from './commands.ts';
import { serveCompanion } from './companion/companion.ts';
import { superviseCaptures } from './dev/captures.ts';
import { leases } from './leases.ts';
import { link } from './link.ts';
import { log, startLog } from './log.ts';
import { reportPointer } from './own/live-view.ts';
import { modeRecalled } from './person/chosen-mode.ts';
import { servePerson } from './person/main.ts';
import { keepStops } from './stops.ts';
import { listenToTabs } from './tab-events.ts';
import { reloadAfterUpgrade } from './upgrade.ts';

startLog();
listenToDebugger();
listenToTabs();
keepStops();
superviseCaptures();
servePerson();
reloadAfterUpgrade();
serveCompanion();
leases.added.on(followSteps);
leases.added.on((tab) => reportPointer(tab, link.own !== undefined));
link.opened.on((_, { epoch }) => {
  leases.epoch = epoch;
});
link.opened.on((_, { version }) => log(`Connected to a broker of Reins ${version}.`));
link.closed.on(() => leases.dropAll());

// An open native port keeps the worker alive. Without one it sleeps, and the alarm tries again.
const connect = (): void => void modeRecalled.then(() => link.connect(serve));
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create('connect', { periodInMinutes: 0.5 });
connect();
