// One `reins run`'s conversation with the broker.
import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { BrokerClient, ToolCall } from '../../runtime/client/broker-client.ts';
import { logUnless } from '../../runtime/common/log.ts';
import type { CallerPolicy, Conversation } from '../../runtime/protocol/client-link.ts';
import { WAITING_FOR_PERSON } from '../../runtime/protocol/relay-link.ts';
import { Routine } from '../../runtime/protocol/routine.ts';
import type { ToolResult } from '../../runtime/protocol/tools/tools.ts';

const Shown = z.object({ name: z.string(), routine: Routine });

export class Runner {
  readonly #client: BrokerClient;
  readonly #name: string;
  readonly #browser: string | undefined;
  readonly #policy: CallerPolicy;
  readonly #conversation: Conversation;

  constructor(client: BrokerClient, name: string, browser: string | undefined, policy: CallerPolicy) {
    this.#client = client;
    this.#name = name;
    this.#browser = browser;
    this.#policy = policy;
    // Starting the command is the person's own word, so each start is a conversation that no earlier Stop holds back.
    const label = `reins run ${name.slice(0, 100)}`;
    this.#conversation = { client: 'cli', name: `run-${randomUUID().slice(0, 8)}`, label, endsWithLink: true };
  }

  /** From the broker, whose home may be on another machine. */
  async routine(): Promise<z.infer<typeof Shown>> {
    if (!this.#name.trim()) throw new Error('Name the routine to run. `reins routine list` shows them.');
    const { data, text } = await this.#call({ input: { action: 'show', name: this.#name } });
    if (!data) throw new Error(text.replace(/^refused \w+ /, ''));
    return Shown.parse(data);
  }

  run(inputs: ReadonlyMap<string, string>, more: Pick<ToolCall, 'signal' | 'sheet'>): Promise<ToolResult> {
    const input = { action: 'run', name: this.#name, inputs: Object.fromEntries(inputs), browser: this.#browser };
    return this.#call({ input, ...more });
  }

  /** Leaves the run's tab open in the person's browser. */
  async keepTab(tab: string): Promise<void> {
    await this.#call({ tool: 'browser_tabs', input: { action: 'keep', tab } });
  }

  /** Closes its tabs before the command exits. */
  async end(): Promise<void> {
    if (!this.#client.connected) return;
    await this.#client
      .request('conversation.event', { conversation: this.#conversation, type: 'scope.ended' })
      .catch(logUnless('disconnected', "close the run's tabs"));
  }

  #call(call: Partial<ToolCall> & Pick<ToolCall, 'input'>): Promise<ToolResult> {
    return this.#client.callTool({
      conversation: this.#conversation,
      policy: this.#policy,
      tool: 'browser_routine',
      // A shell may be an agent's, so a question goes on to the browser.
      async ask() {
        console.error(WAITING_FOR_PERSON);
        return 'unreachable';
      },
      onProgress: (message) => console.error(message),
      ...call,
    });
  }
}
