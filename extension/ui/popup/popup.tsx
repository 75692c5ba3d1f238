import { render } from 'preact';
import { dropSecondClicks, holdChangedControls } from '../../../runtime/common/press-guard.ts';
import { language, words } from '../popup-text.ts';
import type { Order, View } from './messages.ts';
import { Routines } from './routines.tsx';
import {
  AllowSite,
  Captures,
  Grants,
  Paused,
  Profile,
  Questions,
  RecentSteps,
  type SectionProps,
  Sites,
  Tabs,
} from './sections.tsx';

interface Surroundings {
  /** The tab that the popup hangs over. */
  current: chrome.tabs.Tab | undefined;
  shortcut: string | undefined;
}

function Popup({ view, send, current, shortcut }: SectionProps & Surroundings) {
  const section = { view, send };
  const chromeTab = current?.id ?? -1;
  const shared = view.sharedTabs.includes(chromeTab);
  const shareable = /^https?:/.test(current?.url ?? '') && !view.tabs.some((tab) => tab.chromeTab === chromeTab);
  return (
    <>
      <header>
        <img src="icon-48.png" alt="" width="28" height="28" />
        <div class="grow">
          <h1>Reins</h1>
          <p class={view.accessMode ? 'link up' : 'link'}>{view.accessMode ? words.connected : words.disconnected}</p>
        </div>
        <button type="button" class="danger" data-urgent onClick={() => send({ order: 'stopAll' })}>
          {words.stopAll}
          {shortcut && <kbd>{shortcut}</kbd>}
        </button>
      </header>
      <main>
        {view.failure && (
          <p class="card risk" role="alert">
            {view.failure}
          </p>
        )}
        {!view.accessMode && <p class="card">{view.trouble ?? words.noBroker}</p>}
        <Questions {...section} />
        <Tabs {...section} />
        <Captures {...section} />
        <Paused {...section} />
        <Routines {...section} />
        <RecentSteps {...section} />
        <Grants {...section} />
        <div>
          <Sites {...section} />
          <AllowSite {...section} address={current?.url} />
        </div>
        <Profile {...section} />
      </main>
      <footer>
        <button
          type="button"
          title={words.shareHint}
          disabled={!shareable}
          onClick={() => send({ order: shared ? 'unshare' : 'share', chromeTab })}
        >
          {shared ? words.unshare : words.share}
        </button>
        <button type="button" onClick={() => current && chrome.sidePanel.open({ windowId: current.windowId })}>
          {words.panel}
        </button>
      </footer>
    </>
  );
}

const [[current], commands] = await Promise.all([
  chrome.tabs.query({ active: true, currentWindow: true }),
  chrome.commands.getAll(),
]);
const shortcut = commands.find(({ name }) => name === 'stop')?.shortcut;
document.documentElement.lang = language;

dropSecondClicks('button');

function connect(): void {
  const port = chrome.runtime.connect({ name: 'popup' });
  const send = (order: Order): void => port.postMessage(order);
  port.onMessage.addListener((view: View) => {
    const isFirst = !document.querySelector('header');
    render(<Popup view={view} send={send} current={current} shortcut={shortcut} />, document.body);
    if (isFirst) holdChangedControls(document.body, 'button');
  });
  // Chrome ends an idle worker, and connecting starts it again.
  port.onDisconnect.addListener(() => setTimeout(connect, 200));
}
connect();
