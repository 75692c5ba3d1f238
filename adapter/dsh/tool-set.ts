import { parseArguments } from '../../runtime/client/arguments.ts';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { refuseArguments, refused } from '../../runtime/client/results.ts';
import { BRIDGE_OFF } from '../../runtime/protocol/companion-link.ts';
import type { ToolName, ToolResult } from '../../runtime/protocol/tools/tools.ts';
import { listTools, type ToolDefinition } from '../tools/definitions.ts';
import { GUIDANCE, SKILL } from '../tools/guidance.ts';
import { askInDsh } from './asking.ts';
import { hasFullAccess } from './compat.ts';
import type { Conversations } from './conversations.ts';
import { refuseWithoutIntent } from './intent.ts';
import { attach, modelSees } from './screenshots.ts';
import type { Agent, ContentBlock, Context, Dispose, Execution, Tool } from './services.ts';
import type { Settings } from './settings.ts';
import type { Attachment, RowMeta } from './web-link.ts';

interface Reply {
  text: string;
  /** Only for a model that takes images. */
  image?: Attachment;
  row: RowMeta;
}

interface Parts {
  context: Context;
  client: BrokerClient;
  settings: Settings;
  conversations: Conversations;
}

/** The tools, the prompt section and the skill, which DSH's model is offered together or not at all. */
export class ToolSet {
  /** Our names that another plugin has registered. */
  conflicts: string[] = [];
  readonly #parts: Parts;
  readonly #registered = new Map<string, Dispose>();
  #skill: Dispose | undefined;
  #booted = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { context, settings } = parts;
    let disposed = false;
    context.effect(() => () => {
      disposed = true;
    });
    // Whichever plugin registers a name second throws, and DSH then fails to boot. So we go last, and catch it.
    const afterBoot = (): void => {
      if (this.#booted || disposed) return;
      this.#booted = true;
      this.#offer();
    };
    void Promise.resolve(context.get('loader')?.await()).then(afterBoot, afterBoot);
    context.on('agent/created', afterBoot);
    settings.onChange(() => this.#booted && this.#offer());
    context.inject(['systemPrompt'], ({ systemPrompt }) => {
      systemPrompt.section({ name: 'reins', order: 150, text: () => (this.#registered.size ? GUIDANCE : '') });
    });
  }

  #offer(): void {
    const { context, settings } = this.#parts;
    const wanted = settings.switches.tools ? listTools(settings.enabledOptions) : [];
    this.conflicts = [];
    for (const definition of wanted.filter(({ name }) => !this.#registered.has(name))) {
      try {
        this.#registered.set(definition.name, context.tools.register(this.#toolFor(definition)));
      } catch {
        this.conflicts.push(definition.name);
      }
    }
    if (this.conflicts.length) {
      context.logger.warn(
        `Reins offers no tools: another plugin has ${this.conflicts.join(', ')}. Remove one of the two.`,
      );
    }
    for (const [name, unregister] of this.#registered) {
      if (!this.conflicts.length && wanted.some((tool) => tool.name === name)) continue;
      unregister();
      this.#registered.delete(name);
    }
    this.#skill?.();
    this.#skill = this.#registered.size ? context.get('skills')?.register({ ...SKILL, source: 'bundled' }) : undefined;
  }

  // No `timeoutMs`: DSH would count the person's time over a question, and then discard a result that says input was sent.
  #toolFor({ name, description, inputSchema }: ToolDefinition): Tool<Reply> {
    return {
      name,
      description,
      parameters: inputSchema,
      output: {
        schema: {},
        render: (_input, { text, image }): ContentBlock[] => [
          { type: 'text', text },
          ...(image ? [{ type: 'image', attachment: image } as const] : []),
        ],
        presentationMeta: (_input, { row }) => row,
      },
      // DSH turns a result that holds `undefined` into an error, after the action has run.
      execute: async (input, execution) =>
        JSON.parse(JSON.stringify(await this.#execute(name, input ?? {}, execution))),
    };
  }

  async #execute(tool: ToolName, input: unknown, execution: Execution): Promise<Reply> {
    const { context } = this.#parts;
    const { agent, signal } = execution;
    if (!agent) {
      const { text } = refused('UNAVAILABLE', 'The browser tools work only inside a conversation.');
      return { text, row: { version: 1, at: Date.now() } };
    }
    const refusal = refuseArguments(tool, input);
    if (refusal) return { text: refusal.text, row: { version: 1, at: Date.now() } };
    const args = parseArguments(tool, input);
    const result = await this.#call(tool, args, { ...execution, agent });
    const { tab } = result;
    const screenshot = result.image && (await attach(context, result.image));
    const image = screenshot && (await modelSees(context, agent.session, signal)) ? screenshot : undefined;
    const scaled = image && image.width !== result.image?.width;
    const scale = scaled ? `\nThe attached copy is scaled down to ${image.width}x${image.height}.` : '';
    return { text: result.text + scale, image, row: { version: 1, at: Date.now(), tab, screenshot } };
  }

  async #call(tool: ToolName, input: unknown, execution: Execution & { agent: Agent }): Promise<ToolResult> {
    const { context, client, settings, conversations } = this.#parts;
    const { session } = execution.agent;
    const conversation = conversations.of(session);
    const { approvalMode, bridge } = settings.switches;
    if (!bridge) return refused('NO_BROWSER', BRIDGE_OFF);
    const refusal =
      approvalMode === 'intent' && refuseWithoutIntent(tool, input, conversations.intentsFor(conversation));
    if (refusal) return refusal;
    const { policy } = settings;
    return client.callTool({
      conversation,
      policy: {
        ...policy,
        skipRoutine: policy.skipRoutine || hasFullAccess(context, session),
        workingFolders: session.header.cwd ? [session.header.cwd] : [],
      },
      tool,
      input,
      signal: execution.signal,
      ask: (question, withdrawn) =>
        askInDsh(context, execution, question, AbortSignal.any([withdrawn, execution.signal])),
    });
  }
}
