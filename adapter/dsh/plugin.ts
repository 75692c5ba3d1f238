import { fileURLToPath } from 'node:url';
import { BrokerClient } from '../../runtime/client/broker-client.ts';
import { guardPage } from '../../runtime/client/guarded-pages.ts';
import { reinsHome } from '../../runtime/client/home.ts';
import { logUnless } from '../../runtime/common/log.ts';
import { Asking } from './asking.ts';
import { reinsCommand, withCommand } from './command.ts';
import { companionHandlers, deliverPages } from './companion.ts';
import { Conversations } from './conversations.ts';
import { endpointsFor } from './endpoints.ts';
import { Inspector } from './inspector.ts';
import { PageContext } from './page-context.ts';
import { panelAddress } from './panel-login.ts';
import { serveRoutes } from './routes.ts';
import type { Context } from './services.ts';
import { type Config, Settings } from './settings.ts';
import { ToolSet } from './tool-set.ts';
import { SILENT_WINDOWS, Windows } from './windows.ts';

export { Config } from './settings.ts';
export const name = 'reins';
export const inject = ['tools'];

const cli = fileURLToPath(new URL('cli.js', import.meta.url));
const command = reinsCommand({
  cli,
  node: process.execPath,
  platform: process.platform,
  isDesktop: 'electron' in process.versions,
});
const schemastery = await import('@deepseek-ai/schemastery').catch(() => undefined);
// Outlives a reload of the plugin, so that a hidden conversation is never taken for visible in between.
const windows = new Windows();

export function apply(context: Context, config: Config): void {
  const settings = new Settings(config);
  const pages = new PageContext();
  const client = new BrokerClient({ cli, handlers: companionHandlers(pages, settings) });
  const conversations = new Conversations(context, client, noteMessageFromPage);
  const asking = new Asking(context, windows);
  const tools = new ToolSet({ context, client, settings, conversations, asking, windows, command });
  const inspector = new Inspector(cli, command);
  deliverPages(context, client, pages, windows);

  let told: string | null | undefined;
  async function tellShown(): Promise<void> {
    // Where it cannot be told which conversation is in view, none counts as being so.
    const shown = windows.areSilent ? null : windows.shown && conversations.rootOf(windows.shown);
    if (shown === undefined || shown === told || !client.connected) return;
    // With no web server, as in the desktop app, the first window is the sign that somebody is there.
    if (told === undefined) offer();
    told = shown;
    await client
      .request('conversation.shown', { name: shown })
      .catch(logUnless('disconnected', 'tell the Reins broker which conversation is shown'));
  }

  function noteMessageFromPage(): void {
    if (!settings.requireVisible) return;
    windows.noteMessageFromPage();
    if (windows.areSilent) context.logger.warn(SILENT_WINDOWS);
    void tellShown();
  }

  function offer(): void {
    const port = context.get('webServer')?.port;
    const headless = !port && windows.shown === undefined;
    if (headless || !client.connected) return;
    const { bridge, currentPageChars } = settings.switches;
    const address = port ? panelAddress(context, port) : null;
    const pageChars = settings.sharesPage ? currentPageChars : null;
    client
      .request('companion.offer', { address, bridge, pageChars, policy: settings.policy })
      .catch(logUnless('disconnected', 'offer DSH to the side panel'));
  }

  // The broker keeps both for as long as one connection lasts.
  client.onConnected(() => {
    told = undefined;
    offer();
    void tellShown();
  });
  settings.onChange(offer);

  context.inject(['settings'], (scoped) => {
    // The switches are checked by their zod schema, so DSH's schema need only let them through.
    settings.storeIn(scoped, schemastery?.default.dict(schemastery.default.any()));
  });
  context.inject(['webServer'], ({ webServer }) => {
    guardPage(reinsHome(), webServer.port);
    // The side panel and the current page need the broker before any tool is called.
    client
      .connect()
      .then(offer, (error: Error) => context.logger.warn(`Reins: ${withCommand(error.message, command)}`));
  });
  // The side panel's address needs this service's token, and it may start after the web server.
  context.inject(['connection'], offer);

  const parts = { context, client, settings, conversations, tools, windows, asking, inspector, command };
  serveRoutes(context, endpointsFor({ ...parts, onWindowsChanged: tellShown }));

  // The broker revokes whatever a closed connection held.
  context.effect(() => () => {
    inspector.close();
    client.close();
  });
}
