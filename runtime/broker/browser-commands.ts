// What the person asks of the agent's browser, from `reins browser` or a live view.
import type { ManagedProcess } from '../browsers/managed/process.ts';
import type { Handlers } from '../common/peer.ts';
import { scopeAddress } from '../protocol/client-link.ts';
import type { ownClientMethods } from '../protocol/own-link.ts';
import type { Parts } from './parts.ts';

/** Opens the address, or else the tab that was last used. The person's other tabs come back with it. */
async function open(managed: ManagedProcess, url: string | undefined): Promise<void> {
  const { tabs, running } = managed;
  const latest = tabs.byUse.at(-1)?.tab;
  await Promise.all(tabs.all.filter(({ ofPerson }) => ofPerson).map(({ tab }) => tabs.reopen(tab)));
  const tab = url === undefined ? latest : await tabs.open(url, undefined);
  if (!tab) return;
  await tabs.reopen(tab);
  if (managed.hasWindow) await running.devTools('Target.activateTarget', { targetId: tabs.targetOf(tab) });
}

export function browserCommands({
  managed,
  views,
  scopes,
  policy,
}: Pick<Parts, 'managed' | 'views' | 'scopes' | 'policy'>): Handlers<typeof ownClientMethods> {
  return {
    async 'own.command'({ action, window, url }) {
      const address = url === undefined ? undefined : policy.addressForPerson(url);
      if (action === 'open') await managed.whileAwake(() => open(managed, address), { window });
      if (action === 'rest') await managed.rest();
      if (action === 'close') await managed.close();
      return managed.describe();
    },
    'view.tabs'({ conversation }) {
      const root = scopes.rootOf(scopeAddress({ client: 'dsh', name: conversation }));
      const family = scopes.familyOf(root).map(([, { context }]) => context);
      return { own: family.flatMap(({ ownTabs }) => ownTabs), leases: family.flatMap(({ leases }) => leases).length };
    },
    'view.address': (asked) =>
      views.addressOf({
        scope: asked && scopes.rootOf(scopeAddress({ client: 'dsh', name: asked.conversation })),
        // The desktop app's own scheme has no origin that `URL` knows of.
        embedder: asked?.embedder.startsWith('http') ? new URL(asked.embedder).origin : (asked?.embedder ?? null),
      }),
  };
}
