import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { holdChangedControls } from '../../../runtime/common/press-guard.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { language } from '../popup-text.ts';
import { AddressForm, savedAddress } from './address.tsx';
import { Embed } from './embed.tsx';
import type { PanelOrder, PanelState } from './messages.ts';
import { words } from './panel-text.ts';

/** Asking, rather than holding a port, outlasts the worker's restarts. */
const POLL_MS = 400;
const DEFAULT_ADDRESS = 'http://127.0.0.1:3080/';

type Order = (panel: PanelOrder['panel'], site?: string) => void;

function sharingInWords({ lastPage }: PanelState): string {
  if (!lastPage) return words.sharing;
  return lastPage === 'withheld' ? words.withheld : words.shared(quote(lastPage.title, 40));
}

function Notes({ state, order }: { state: PanelState; order: Order }): VNode {
  const note = (text: string, button?: 'stopCapture' | 'stopSharing'): VNode => (
    <p class="note" role="status">
      {text}
      {button && (
        <button type="button" onClick={() => order(button)}>
          {words[button]}
        </button>
      )}
    </p>
  );
  return (
    <>
      {state.link !== 'connected' && note(state.fault ?? words.linkFixes[state.link])}
      {state.capturing && note(words.capturing, 'stopCapture')}
      {state.sharing && note(sharingInWords(state), 'stopSharing')}
      {state.picking ? note(words.picking) : state.note && note(state.note)}
    </>
  );
}

function Panel(props: { windowId: number; address: string }): VNode | null {
  const [state, setState] = useState<PanelState>();
  const [saved, setSaved] = useState(props.address);
  const [editing, setEditing] = useState(false);
  // Kept while the link is down, so that a broker's restart does not reload DSH under the person's typing.
  const [automatic, setAutomatic] = useState(DEFAULT_ADDRESS);

  const order: Order = (panel, site) => {
    chrome.runtime.sendMessage<PanelOrder, PanelState>({ panel, site, windowId: props.windowId }).then(
      (next) => {
        if (next.address) setAutomatic(next.address);
        setState(next);
      },
      () => {},
    );
  };
  useEffect(() => {
    order('state');
    setInterval(order, POLL_MS, 'state');
    addEventListener('keydown', ({ key }) => key === 'Escape' && order('cancelPoint'));
    addEventListener('pagehide', () => order('cancelPoint'));
  }, []);

  if (!state) return null;
  const address = saved || automatic;
  const { unlistedSite } = state;
  const isDshItself = unlistedSite === new URL(address).origin;
  return (
    <>
      <header>
        <span class="link" data-link={state.link} title={words.linkFixes[state.link]}>
          {state.held > 0 ? words.held(state.held) : words.links[state.link]}
        </span>
        <button
          type="button"
          title={words.pointHint}
          aria-pressed={state.picking}
          disabled={state.link !== 'connected'}
          onClick={() => order(state.picking ? 'cancelPoint' : 'point')}
        >
          {words.point}
        </button>
        <button type="button" class="stop" disabled={state.held === 0} onClick={() => order('stop')}>
          {words.stop}
        </button>
        <button type="button" aria-label={words.address} aria-expanded={editing} onClick={() => setEditing(!editing)}>
          ⚙
        </button>
      </header>
      {editing && (
        <AddressForm
          saved={saved}
          automatic={new URL(automatic).origin}
          onSaved={(next) => {
            setSaved(next);
            setEditing(false);
          }}
        />
      )}
      <Notes state={state} order={order} />
      {unlistedSite && !isDshItself && (
        <p key={unlistedSite} class="note site">
          {words.notAllowed(unlistedSite)}
          <button type="button" onClick={() => order('allowSite', unlistedSite)}>
            {words.allowSite}
          </button>
        </p>
      )}
      <Embed key={address} address={address} />
    </>
  );
}

document.documentElement.lang = language;
// A page can go to another site just as the person presses.
holdChangedControls(document.body, '.site button');
void Promise.all([chrome.windows.getCurrent(), savedAddress()]).then(
  ([{ id = chrome.windows.WINDOW_ID_CURRENT }, address]) =>
    render(<Panel windowId={id} address={address} />, document.body),
);
