import { fileURLToPath } from 'node:url';
import { BrokerClient } from '../../runtime/client/broker-client.ts';
import { guardPage } from '../../runtime/client/guarded-pages.ts';
import { reinsHome } from '../../runtime/client/home.ts';
import { logUnless } from '../../runtime/common/log.ts';
import { scopeAddress } from '../../runtime/protocol/client-link.ts';
import { companionHandlers, deliverPages } from './companion.ts';
import { Conversations, conversationNamed } from './conversations.ts';
import { endpointsFor } from './endpoints.ts';
import { Inspector } from './inspector.ts';
import { PageContext } from './page-context.ts';
import { serveRoutes } from './routes.ts';
import type { Context } from './services.ts';
import { type Config, Settings } from './settings.ts';
import { ToolSet } from './tool-set.ts';
import { Windows } from './windows.ts';

export { Config } from './settings.ts';
export const name = 'reins';
export const inject = ['tools'];

const cli = fileURLToPath(new URL('cli.js', import.meta.url));
const schemastery = await import('@deepseek-ai/schemastery').catch(() => undefined);
// Outlives a reload of the plugin, so that a hidden conversation is never taken for visible in between.
const windows = new Windows();

export function apply(context: Context, config: Config): void {
  const settings = new Settings(config);
  const pages = new PageContext();
  const client = new BrokerClient({ cli, handlers: companionHandlers(pages, settings) });
  const conversations = new Conversations(context, client);
  const tools = new ToolSet({ context, client, settings, conversations });
  const inspector = new Inspector(cli);
  deliverPages(context, client, pages, windows);

  let told: string | null | undefined;
  async function tellShown(): Promise<void> {
    const shown = windows.shown && conversations.rootOf(windows.shown);
    if (shown === undefined || shown === told || !client.connected) return;
    // With no web server, as in the desktop app, the first window is the sign that somebody is there.
    if (told === undefined) offer();
    told = shown;
    await client
      .request('conversation.shown', { name: shown })
      .catch(logUnless('disconnected', 'tell the Reins broker which conversation is shown'));
  }

  function offer(): void {
    const port = context.get('webServer')?.port;
    const headless = !port && windows.shown === undefined;
    if (headless || !client.connected) return;
    const { bridge, currentPageChars } = settings.switches;
    const address = port ? `http://127.0.0.1:${port}/` : null;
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
    if (schemastery) settings.storeIn(scoped, schemastery.default.dict(schemastery.default.any()));
  });
  context.inject(['webServer'], ({ webServer }) => {
    guardPage(reinsHome(), webServer.port);
    // The side panel and the current page need the broker before any tool is called.
    client.connect().then(offer, (error: Error) => context.logger.warn(`Reins: ${error.message}`));
  });

  serveRoutes(context, {
    endpoints: endpointsFor({ context, client, settings, conversations, tools, windows, onWindowsChanged: tellShown }),
    async inspectorLink(query) {
      const conversation = scopeAddress(conversationNamed(query.get('conversation') ?? ''));
      return `${await inspector.url()}#${new URLSearchParams({ conversation, at: query.get('at') ?? '' })}`;
    },
  });

  // The broker revokes whatever a closed connection held.
  context.effect(() => () => {
    inspector.close();
    client.close();
  });
}
