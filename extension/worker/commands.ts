import { rememberSecrets } from '../../runtime/common/known-secrets.ts';
import type { Handlers } from '../../runtime/common/peer.ts';
import type { workerForBroker } from '../../runtime/protocol/browser-link.ts';
import type { Permit } from '../../runtime/protocol/target.ts';
import { actingCommands, stepIsOver } from './act/steps.ts';
import { companionCommands } from './companion/companion.ts';
import { developerCommands, unleasedDeveloperCommands } from './dev/commands.ts';
import { emulationCommands } from './dev/emulate.ts';
import type { LeasedTab } from './leased-tab.ts';
import { leases } from './leases.ts';
import type { Broker } from './link.ts';
import { readLog } from './log.ts';
import { ownCommands } from './own/commands.ts';
import { personCommands } from './person/overview.ts';
import { ask } from './person/questions.ts';
import { seeingCommands } from './see/commands.ts';
import { pdfCommands } from './see/pdf.ts';
import { refuseIfStopped } from './stops.ts';
import { closeTable, tableCommands } from './table/commands.ts';
import { closeTabs, createTab, findDownload, listTabs } from './tabs.ts';
import { DocumentGone } from './withholding.ts';

type TabCommand = (tab: LeasedTab, params: never, signal: AbortSignal) => Promise<unknown>;
type Served<Commands> = Pick<Handlers<typeof workerForBroker>, keyof Commands & keyof typeof workerForBroker>;

/** Puts each command behind the fence. One that only `reads` is run again if the page changed under it. */
function fenced<Commands extends Record<string, TabCommand>>(commands: Commands, reads: boolean): Served<Commands> {
  const entries = Object.entries(commands).map(([name, command]) => [
    name,
    async (params: { permit: Permit }, signal: AbortSignal): Promise<unknown> => {
      const tab = await leases.admit(params.permit);
      rememberSecrets(params.permit.secrets ?? []);
      if (params.permit.afterStep) await stepIsOver(tab);
      const run = (): Promise<unknown> => command(tab, params as never, signal);
      return run().catch((error) => (reads && error instanceof DocumentGone ? run() : Promise.reject(error)));
    },
  ]);
  return Object.fromEntries(entries);
}

/** All that a broker can ask of this browser. There is no way to send raw CDP. */
export function serve(broker: () => Broker): Handlers<typeof workerForBroker> {
  return {
    ...fenced(actingCommands, false),
    ...fenced(seeingCommands, true),
    ...fenced(developerCommands, false),
    ...fenced(tableCommands, false),
    ...fenced(pdfCommands, true),
    ...fenced(emulationCommands, true),
    ...unleasedDeveloperCommands,
    ...ownCommands(ask),
    ...companionCommands,
    ...personCommands,
    ping: () => null,
    'log.read': readLog,
    ask,
    'tabs.list': listTabs,
    'tabs.create': createTab,
    'tabs.close': ({ chromeTabs }) => closeTabs(chromeTabs).then(() => null),
    'downloads.find': ({ url, startedAt }) => findDownload(url, startedAt),
    'lease.attach': (holder) => {
      refuseIfStopped(holder.scope);
      return leases.attach(holder, broker());
    },
    'table.close': ({ lease }) => closeTable(leases.get(lease)),
    'lease.renew': ({ lease, expiresAt }) => leases.get(lease)?.renew(expiresAt),
    'lease.yield': ({ lease, request }) => leases.get(lease)?.yield(request),
    'lease.resume': ({ lease }) => leases.get(lease)?.resume(),
    'lease.detach': ({ lease }) => leases.get(lease)?.end(),
  };
}
