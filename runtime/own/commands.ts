// What the person asks of the agent's browser, from `reins browser` or a live view.
import type { Core } from '../broker/core.ts';
import { scopeAddress } from '../protocol/client-link.ts';
import { parseAddress, refuseIfForbidden } from '../protocol/origin.ts';
import type { ownClientMethods } from '../protocol/own-link.ts';
import type { Handlers } from '../protocol/peer.ts';
import type { Address } from '../system/actor-system.ts';

export function openForPerson({ own, policy }: Core, typed: string, owner?: Address<'scope'>): Promise<string> {
  const { href } = parseAddress(typed);
  refuseIfForbidden(href, policy.guardedPorts);
  return own.tabs.open(href, owner);
}

/** Opens the address, or else the tab that was last used. The person's other tabs come back with it. */
async function open(core: Core, url: string | undefined): Promise<void> {
  const { tabs, running } = core.own;
  const latest = tabs.byUse.at(-1)?.tab;
  await Promise.all(tabs.all.filter(({ ofPerson }) => ofPerson).map(({ tab }) => tabs.reopen(tab)));
  const tab = url === undefined ? latest : await openForPerson(core, url);
  if (!tab) return;
  await tabs.reopen(tab);
  if (core.own.hasWindow) await running.devTools('Target.activateTarget', { targetId: tabs.targetOf(tab) });
}

export function ownCommands(core: Core): Handlers<typeof ownClientMethods> {
  const { own, views, scopes } = core;
  return {
    async 'own.command'({ action, window, url }) {
      if (url !== undefined) parseAddress(url);
      if (action === 'open') await own.whileAwake(() => open(core, url), { window });
      if (action === 'rest') await own.rest();
      if (action === 'close') await own.close();
      return own.describe();
    },
    'view.tabs'({ conversation }) {
      const root = scopes.rootOf(scopeAddress({ client: 'dsh', name: conversation }));
      const family = scopes.familyOf(root).map(([, { context }]) => context);
      return { own: family.flatMap(({ ownTabs }) => ownTabs), leases: family.flatMap(({ leases }) => leases).length };
    },
    'view.address': (asked) =>
      views.addressOf({
        scope: asked && scopes.rootOf(scopeAddress({ client: 'dsh', name: asked.conversation })),
        embedder: asked && new URL(asked.embedder).origin,
      }),
  };
}
