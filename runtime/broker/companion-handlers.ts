import { fitsPin } from '../browsers/person/profiles.ts';
import type { Connection } from '../browsers/shared/browser.ts';
import { tabLine } from '../common/addresses.ts';
import { maskKnown } from '../common/known-secrets.ts';
import { isAllowed, whyForbidden } from '../common/origin.ts';
import type { Handlers } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import type { companionBrokerForWorker } from '../protocol/companion-link.ts';
import type { Companion } from './companions.ts';
import type { Parts } from './parts.ts';

/** Passes on what the person looks at and points at, as far as policy lets it go. None of it reaches the journal. */
export function companionHandlers(
  {
    companions,
    profiles,
    policy,
    tabs: { numbering, leases },
  }: Pick<Parts, 'companions' | 'profiles' | 'policy' | 'tabs'>,
  speaker: () => Connection | undefined,
): Handlers<typeof companionBrokerForWorker> {
  function greeted(): Connection {
    const connection = speaker();
    if (!connection || !profiles.all.includes(connection))
      throw new Refusal('UNAVAILABLE', "This is not one of the person's browsers.");
    return connection;
  }

  function mayRead(companion: Companion, url: string): boolean {
    const { personal, allowedOrigins, guardedPorts } = policy.rulesFor(companion.policy);
    return isAllowed(url, { origins: personal ? null : allowedOrigins, guardedPorts });
  }

  /** An agent that holds a tab has its own view of it, and one whose tab the person has taken may see nothing. */
  function isInUse({ session }: Connection, chromeTab: number): boolean {
    const tab = numbering.known({ session, chromeTab });
    return tab !== undefined && leases.onTab(tab) !== undefined;
  }

  async function share(companion: Companion, chromeTab: number, url: string): Promise<boolean> {
    const connection = greeted();
    const maxChars = companion.pageChars ?? 0;
    const isReadable = fitsPin(connection, companion.policy.browser) && mayRead(companion, url);
    const page = isReadable && (await connection.peer.call('companion.read', { chromeTab, maxChars }));
    // The tab may have gone elsewhere while it was being read.
    if (!page || !mayRead(companion, page.url) || isInUse(connection, chromeTab)) {
      companion.peer.notify('companion.page', null);
      return false;
    }
    const tab = numbering.tabAt({ session: connection.session, chromeTab });
    companion.peer.notify('companion.page', { tabLine: tabLine(tab, page), text: maskKnown(page.text), cut: page.cut });
    return true;
  }

  const sharers = (): Companion[] => companions.all.filter(({ pageChars }) => pageChars !== null);

  return {
    async 'companion.viewed'({ chromeTab, url }) {
      // Turning to DSH to write about a page must not take that page away.
      if (whyForbidden(url, policy.rulesFor({}).guardedPorts) || isInUse(greeted(), chromeTab)) return 'ignored';
      const shared = await Promise.all(sharers().map((companion) => share(companion, chromeTab, url)));
      return shared.includes(true) ? 'shared' : 'withheld';
    },
    // Pointing is the person's consent to pass on this much, on any site. Acting on it still takes a claim.
    'companion.pointed'({ chromeTab, url, title, frameUrl, element, text, selection }) {
      const { session, epoch } = greeted();
      const { guardedPorts } = policy.rulesFor({});
      const why = whyForbidden(url, guardedPorts) ?? whyForbidden(frameUrl, guardedPorts);
      if (why) throw new Refusal('ORIGIN_DENIED', `That is ${why}.`);
      const { newest } = companions;
      if (!newest) throw new Refusal('UNAVAILABLE', 'No DSH is running. Start it with "dsh web", then point again.');
      const tab = numbering.tabAt({ session, chromeTab });
      const pointed = {
        element: { ...element, name: maskKnown(element.name) },
        text: text && maskKnown(text),
        selection: selection && maskKnown(selection),
      };
      return newest.peer.call('companion.pointed', { ...pointed, tab, epoch, tabLine: tabLine(tab, { url, title }) });
    },
    async 'companion.stopSharing'() {
      await Promise.all(sharers().map(({ peer }) => peer.call('companion.stopSharing', null)));
      return null;
    },
  };
}
