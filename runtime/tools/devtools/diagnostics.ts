import { basename, join } from 'node:path';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Policy } from '../../policy/policy.ts';
import { readSettings } from '../../policy/settings.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { isOffered } from './diagnostic-tools.ts';
import { diagnosticsFolder } from './folder.ts';
import { type Endpoint, openEndpoint } from './guarded-endpoint.ts';
import type { Provider } from './provider.ts';
import { findSidecar, Sidecar, type SidecarTool } from './sidecar.ts';

/** chrome-devtools-mcp on one leased tab. */
export class Diagnostics implements Provider {
  recording = false;
  tools: SidecarTool[] = [];
  readonly #sidecar: Sidecar;
  readonly #endpoint: Endpoint;
  readonly #letGo: () => void;

  static async start(tab: LeasedTab, policy: Policy, signal: AbortSignal): Promise<Diagnostics> {
    const { home, scope } = tab.call.access;
    const program = await findSidecar(readSettings(home).devtoolsPackage);
    const { targetId } = await tab.send('devtools.identify', {}, signal);
    const connection = await tab.lease.connection.browser.openDevTools(tab.id, signal);
    const endpoint = await connection
      .devTools('Target.getTargetInfo', { targetId })
      .then(() => openEndpoint(connection.devTools, targetId))
      .catch((error) => {
        logUnless('pageGone', 'open the tab for DevTools')(error);
        connection.close();
        throw new Refusal(
          'UNAVAILABLE',
          `${tab.id} is not in the Chrome that is open for debugging. Use a tab that is.`,
        );
      });
    policy.ownPorts.set(endpoint, [endpoint.port]);
    const sidecar = new Sidecar(program, diagnosticsFolder(home, scope.address));
    const diagnostics = new Diagnostics(sidecar, endpoint, () => {
      policy.ownPorts.delete(endpoint);
      void endpoint.close().then(connection.close);
    });
    try {
      diagnostics.tools = (await sidecar.start(endpoint, signal)).filter(({ name }) => isOffered(name));
      return diagnostics;
    } catch (error) {
      diagnostics.end();
      throw error;
    }
  }

  private constructor(sidecar: Sidecar, endpoint: Endpoint, letGo: () => void) {
    this.#sidecar = sidecar;
    this.#endpoint = endpoint;
    this.#letGo = letGo;
    // A crashed sidecar must not leave the tab traced, throttled or paused.
    sidecar.onGone = letGo;
  }

  get gone(): boolean {
    return this.#sidecar.gone;
  }

  get folder(): string {
    return this.#sidecar.folder;
  }

  /** `url` is the page that the tool may load again, and `node` the element that it is about. */
  async run(name: string, given: Record<string, unknown>, url: string, node?: number): ReturnType<Sidecar['call']> {
    const { gate } = this.#endpoint;
    const input = { ...given };
    for (const key of Object.keys(input).filter((each) => /Path$/.test(each))) {
      input[key] = join(this.folder, basename(String(input[key])));
    }
    gate.reloadable = url;
    try {
      if (node) input.uid = await this.#uidOf(node);
      const reply = await this.#sidecar.call(name, input);
      if (name === 'performance_start_trace' && !reply.failed) this.recording = input.autoStop === false;
      if (name === 'performance_stop_trace') this.recording = false;
      return reply;
    } finally {
      gate.reloadable = undefined;
    }
  }

  end(): void {
    this.#sidecar.kill();
    this.#letGo();
  }

  async #uidOf(node: number): Promise<string | undefined> {
    const { gate } = this.#endpoint;
    gate.soleNode = node;
    const { text } = await this.#sidecar.call('take_snapshot', { verbose: true });
    gate.soleNode = undefined;
    return /^uid=(\S+)/m.exec(text)?.[1];
  }
}
