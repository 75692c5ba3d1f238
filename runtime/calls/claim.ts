import type { Approval } from '../../machines/effects.ts';
import type { Core } from '../broker/core.ts';
import { fenceExpiry, type Tenancy } from '../broker/tenancies.ts';
import { Refusal } from '../protocol/refusal.ts';
import { newAddress } from '../system/actor-system.ts';
import { refusalFor } from './causes.ts';
import { follow } from './follow.ts';
import { pageOf } from './hold.ts';

export interface Claim extends Pick<Tenancy, 'scope' | 'tab' | 'browser' | 'url' | 'title'> {
  signal?: AbortSignal;
  /** Says who agreed, or throws the refusal. */
  consent(tenancy: Tenancy, resuming: boolean): Promise<Approval>;
  /** Chrome's id for the tab, which may have to be opened first. */
  chromeTab(tenancy: Tenancy): Promise<number>;
}

/** Asks the scope's chart for a lease, and does what that lease needs until the claim is decided. */
export async function claim(
  { system, tenancies }: Core,
  { signal, consent, chromeTab, ...start }: Claim,
): Promise<Tenancy> {
  const { scope, tab, browser, url } = start;
  const lease = newAddress('lease');
  let tenancy: Tenancy | undefined;
  let refusal: Refusal | undefined;

  const attach = async (starting: Tenancy): Promise<void> => {
    // Attaching reads nothing, so this grant names no origin.
    const grant = { lease, epoch: browser.epoch, expiresAt: fenceExpiry(), origins: [], guardedPorts: [] };
    const attaching = { grant, chromeTab: await chromeTab(starting), scope: scope.address, label: scope.label };
    if (!system.get(lease)) return;
    const result = await browser.peer.call('lease.attach', attaching);
    system.send(lease, { type: result === 'blocked' ? 'frame.blocked' : 'tab.attached' }, 'extension');
  };
  const failWith = (type: 'consent.refused' | 'attach.failed') => (error: unknown) => {
    if (system.get(lease)) refusal = Refusal.from(error);
    system.send(lease, { type }, type === 'attach.failed' ? 'extension' : 'adapter');
  };
  const cancel = (): unknown => system.send(lease, { type: 'call.cancelled' }, 'adapter');

  signal?.addEventListener('abort', cancel);
  const decided = await follow(system, lease, {
    start() {
      const [request] = system.send(
        scope.address,
        { type: 'claim.requested', lease, tab, page: pageOf(url), own: browser.own },
        'adapter',
      );
      const refused = request?.effects.find((effect) => effect.type === 'refuseClaim');
      if (refused) refusal = refusalFor(refused.params.cause, tab);
    },
    perform(effect) {
      tenancy ??= tenancies.add({ ...start, lease });
      if (effect.type === 'attach') attach(tenancy).catch(failWith('attach.failed'));
      if (effect.type !== 'seekConsent') return;
      consent(tenancy, effect.params.resuming)
        .then((approval) =>
          system.send(lease, { type: 'consent.given', ...approval }, approval.by === 'person' ? 'adapter' : 'runtime'),
        )
        .catch(failWith('consent.refused'));
    },
    until: (snapshot) => !snapshot.matches('claiming'),
  });
  signal?.removeEventListener('abort', cancel);
  if (tenancy && decided?.status === 'active') return tenancy;
  throw refusal ?? refusalFor(decided?.context.cause ?? 'scope_ended', tab);
}

/** A tab that a leased page opened belongs to the same scope, and is watched for the person's touch from the start. */
export function claimSpawned(core: Core, { scope, browser }: Tenancy, chromeTab: number, url: string): void {
  const tab = core.numbering.tabAt({ session: browser.session, chromeTab });
  core.system.send(scope.address, { type: browser.own ? 'ownTab.opened' : 'tab.opened', tab }, 'extension');
  scope.openedTabs.add(tab);
  const claiming = claim(core, {
    scope,
    tab,
    browser,
    url,
    title: '',
    consent: async () => ({ by: 'lease' }),
    chromeTab: async () => chromeTab,
  });
  // The tab is still the scope's to claim by hand, and that call will say what is wrong.
  claiming.catch(() => {});
}
