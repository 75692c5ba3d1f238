import { logUnless } from '../../common/log.ts';
import { Screen, type ScreenListener } from '../../common/screen.ts';
import type { InputResult, Size, ViewInput } from '../../common/view-data.ts';
import type { Lease } from '../shared/leases.ts';
import type { ViewParts } from './parts.ts';

const UPKEEP_MS = 500;

/** Where a tab's pictures come from and the person's input goes. */
export interface Source {
  perform(input: ViewInput): Promise<InputResult>;
  fit(size: Size): void;
  stop(): void;
}

/** A tab of the person's browser, through its extension. Its pictures come back on that link. */
export async function leasedSource({ connection: { peer }, address: lease }: Lease): Promise<Source> {
  // Not waited for: a page with a dialog open does not answer.
  peer.call('view.start', { lease }).catch(logUnless(['pageGone', 'refused', 'disconnected'], 'start the live view'));
  return {
    perform: (input) => peer.call('view.input', { lease, input }),
    // Their window keeps its size.
    fit() {},
    stop: () => peer.notify('view.stop', { lease }),
  };
}

/** A tab of the agent's browser, over the pipe, so that no picture is ever in the way of the extension. */
export async function managedSource(
  { managed, system, leases }: ViewParts,
  tab: string,
  listener: ScreenListener,
): Promise<Source> {
  const page = await managed.whileAwake(async () => managed.tabs.pageOf(tab));
  const screen = new Screen(page, listener);
  // A background tab neither paints nor takes input without this.
  const focus = (enabled = true): void => page.tell('Emulation.setFocusEmulationEnabled', { enabled });
  let size: Size | undefined;

  function layOut(): void {
    if (!size || managed.hasWindow) return;
    page
      .send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false })
      .then(() => screen.noteResize(), logUnless('pageGone', 'fit the page to the live view'));
  }

  const agentHasTab = (): boolean => leases.onTab(tab)?.is('held') ?? false;
  // With a window, the browser shows its own chooser. One that the agent opens is the extension's to fill.
  page.tell('Page.setInterceptFileChooserDialog', { enabled: !managed.hasWindow });
  const stopChoosing = page.on('Page.fileChooserOpened', (opened) => {
    if (!agentHasTab()) screen.pickers.offerFiles(opened).catch(logUnless('pageGone', 'offer a file chooser'));
  });

  // The extension has a session on the same page, and its clean-ups undo what this one has set.
  const unsubscribe = system.subscribe((step) => {
    if (agentHasTab()) screen.pickers.dismiss();
    if (step.tab !== tab || step.event.tool !== 'browser_screenshot') return;
    page.tell('Emulation.clearDeviceMetricsOverride');
    layOut();
  });
  const upkeep = setInterval(() => {
    focus();
    void managed.tabs.readTitles();
    screen.catchUp().catch(logUnless('pageGone', 'refresh the live view'));
  }, UPKEEP_MS);

  // So that the page is not blurred, and closes no menu, at the moment when the agent lets go of it.
  if (!managed.hasWindow) page.tell('Page.bringToFront');
  focus();
  screen.start().catch(logUnless('pageGone', 'start the live view'));
  return {
    perform: (input) => screen.perform(input),
    fit(room) {
      size = room;
      layOut();
    },
    stop() {
      clearInterval(upkeep);
      unsubscribe();
      stopChoosing();
      screen.stop();
      page.tell('Page.setInterceptFileChooserDialog', { enabled: false });
      page.tell('Page.stopScreencast');
      page.tell('Emulation.clearDeviceMetricsOverride');
      // In turn, ending it now would take the focus from under the agent.
      const lease = leases.onTab(tab)?.address;
      if (lease) void system.until(lease, () => false).then(() => focus(false));
      else focus(false);
    },
  };
}
