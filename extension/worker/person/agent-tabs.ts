import { logUnless } from '../../../runtime/common/log.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';

const GROUP = { title: 'Reins', color: 'blue' } as const;

/** The tabs that agents opened: kept in one group, and given up for good once the person has used one. */
class AgentTabs {
  readonly #theirs = new Set<number>();
  #open = new Set<number>();
  /** One change at a time, or two new tabs would each start a group. */
  #arranging: Promise<unknown> = Promise.resolve();

  listen(): void {
    // A lease has a watch of its own, which can tell the agent's keys from the person's.
    leases.added.on((tab) => tab.changed.on(() => tab.state === 'yielded' && this.#theirs.add(tab.id)));
    const used = (chromeTab: number): void => {
      if (this.#open.has(chromeTab) && !leases.onTab(chromeTab)) this.#touch(chromeTab);
    };
    chrome.runtime.onMessage.addListener((message, { tab }) => {
      if (message === 'touched' && tab?.id) used(tab.id);
    });
    chrome.webNavigation.onCommitted.addListener(({ tabId, frameId, transitionType, transitionQualifiers }) => {
      if (!this.#open.has(tabId)) return;
      watch({ tabId, frameIds: [frameId] });
      const steered = transitionQualifiers.some((how) => how === 'from_address_bar' || how === 'forward_back');
      if (frameId === 0 && (steered || transitionType === 'auto_bookmark')) used(tabId);
    });
    chrome.tabs.onUpdated.addListener((chromeTab, { pinned }) => {
      if (pinned && this.#open.has(chromeTab)) this.#touch(chromeTab);
    });
    // One may have been touched while the broker was away.
    link.opened.on(() => {
      for (const chromeTab of this.#open) if (this.#theirs.has(chromeTab)) this.#touch(chromeTab);
    });
    chrome.tabs.onRemoved.addListener((chromeTab) => this.#theirs.delete(chromeTab));
  }

  /** Takes the broker's word for which tabs these are. */
  follow(chromeTabs: number[]): void {
    const before = this.#open;
    this.#open = new Set(chromeTabs);
    for (const chromeTab of before) if (!this.#open.has(chromeTab)) this.#arrange(() => leaveGroup(chromeTab));
    for (const chromeTab of chromeTabs) {
      if (before.has(chromeTab)) continue;
      watch({ tabId: chromeTab, allFrames: true });
      this.#arrange(() => joinGroup(chromeTab));
    }
  }

  /** Those that may still be closed, taken out of the group first: Chrome saves a group that closes with its tabs. */
  async readyToClose(chromeTabs: number[]): Promise<number[]> {
    for (const chromeTab of chromeTabs) this.#arrange(() => leaveGroup(chromeTab));
    await this.#arranging;
    return chromeTabs.filter((chromeTab) => !this.#theirs.has(chromeTab));
  }

  #touch(chromeTab: number): void {
    this.#theirs.add(chromeTab);
    link.broker?.notify('person.touched', { chromeTab });
  }

  /** A change fails when its tab has closed, is being dragged, or is in a window that has no tab strip. */
  #arrange(change: () => Promise<void>): void {
    this.#arranging = this.#arranging.then(change).catch(logUnless('pageGone', "group the agent's tabs"));
  }
}

export const agentTabs = new AgentTabs();

async function joinGroup(tabIds: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabIds);
  const [group] = await chrome.tabGroups.query({ ...GROUP, windowId });
  if (group) await chrome.tabs.group({ tabIds, groupId: group.id });
  else await chrome.tabGroups.update(await chrome.tabs.group({ tabIds, createProperties: { windowId } }), GROUP);
}

async function leaveGroup(chromeTab: number): Promise<void> {
  const [{ groupId }, ours] = await Promise.all([chrome.tabs.get(chromeTab), chrome.tabGroups.query(GROUP)]);
  if (ours.some(({ id }) => id === groupId)) await chrome.tabs.ungroup(chromeTab);
}

/** Asks the sentinel in each frame to report input that comes while no lease is listening. */
function watch(target: chrome.scripting.InjectionTarget): void {
  const func = (): void => {
    // An extension that has been reloaded since can no longer be told.
    reinsSentinel.onUnleasedInput = () =>
      void (chrome.runtime?.id && chrome.runtime.sendMessage('touched').catch(console.debug));
  };
  // This can come before the manifest's own copy of the sentinel.
  chrome.scripting
    .executeScript({ target, files: ['sentinel.js'], injectImmediately: true })
    .then(() => chrome.scripting.executeScript({ target, func, injectImmediately: true }))
    .catch(logUnless(['pageGone', 'offLimits'], "watch a tab for the person's input"));
}
