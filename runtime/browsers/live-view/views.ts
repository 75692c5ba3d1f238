import { logFailure } from '../../common/log.ts';
import type { Answer } from '../../protocol/question.ts';
import { Feed } from './feed.ts';
import { type Asking, OpenQuestion } from './open-question.ts';
import type { ViewParts } from './parts.ts';
import type { Ticket, ViewServer } from './server.ts';
import { leasedSource, managedSource } from './sources.ts';
import { Viewer } from './viewer.ts';

/** The live views: their server, which starts when an address is first asked for, their viewers and streams. */
export class Views {
  readonly #assets: string;
  readonly #parts: ViewParts;
  readonly #viewers = new Set<Viewer>();
  readonly #feeds = new Map<string, Feed>();
  readonly #questions = new Set<OpenQuestion>();
  #server: Promise<ViewServer> | undefined;

  constructor(assets: string, parts: ViewParts) {
    this.#assets = assets;
    this.#parts = parts;
  }

  async addressOf(ticket: Ticket): Promise<string> {
    this.#server ??= this.#serve();
    return (await this.#server).addressOf(ticket);
  }

  /** The stream of a tab that can be watched now. It is another stream once the tab is reopened or leased anew. */
  feedOf(tab: string): Feed | undefined {
    const { managed, leases } = this.#parts;
    const lease = managed.tabs.get(tab) ? undefined : leases.onTab(tab);
    const key = lease?.address ?? (managed.tabs.isOpen(tab) && managed.tabs.targetOf(tab));
    if (!key) return undefined;
    const feed =
      this.#feeds.get(key) ??
      new Feed(
        (audience) => (lease ? leasedSource(lease) : managedSource(this.#parts, tab, audience)),
        () => this.#feeds.delete(key),
      );
    this.#feeds.set(key, feed);
    return feed;
  }

  /** Where a worker's pictures of a leased tab go, while anyone watches. */
  leasedFeed(lease: string): Feed | undefined {
    return this.#feeds.get(lease);
  }

  /** The agent's pointer has moved. */
  point(tab: string, point: { x: number; y: number }): void {
    for (const viewer of this.#viewers) if (viewer.watches(tab)) viewer.peer.notify('pointer', point);
  }

  /** Asks in every view of this conversation, provided that the person has one of them in sight. */
  async ask(scope: string, asking: Asking, withdrawn: AbortSignal): Promise<Answer> {
    const viewers = [...this.#viewers];
    if (withdrawn.aborted || !viewers.some((viewer) => viewer.isInSight && viewer.sees(scope))) return 'unreachable';
    const question = new OpenQuestion(scope, asking, withdrawn);
    this.#questions.add(question);
    for (const viewer of viewers) void question.offerTo(viewer);
    return question.answer.finally(() => this.#questions.delete(question));
  }

  async close(): Promise<void> {
    (await this.#server)?.close();
  }

  async #serve(): Promise<ViewServer> {
    const { serveViews } = await import('./server.ts');
    const server = await serveViews(this.#assets, (socket, { scope }) => {
      const viewer = new Viewer(this.#parts, {
        scope,
        feedOf: (tab) => this.feedOf(tab),
        write: (frame) => socket.send(JSON.stringify(frame)),
      });
      this.#viewers.add(viewer);
      for (const question of this.#questions) void question.offerTo(viewer);
      socket.on('error', () => socket.terminate());
      socket.on('close', () => {
        this.#viewers.delete(viewer);
        viewer.close();
      });
      socket.on('message', (data) => {
        try {
          viewer.peer.receive(JSON.parse(data.toString()));
        } catch (error) {
          logFailure("read a live view's message")(error);
          socket.terminate();
        }
      });
    });
    // An agent that could use this page could give itself the tab back.
    this.#parts.policy.ownPorts.set(this, [server.port]);
    return server;
  }
}
