import { parseArguments } from '../../runtime/client/arguments.ts';
import type { BrokerClient } from '../../runtime/client/broker-client.ts';
import { refuseArguments, refused } from '../../runtime/client/results.ts';
import { BRIDGE_OFF } from '../../runtime/protocol/companion-link.ts';
import { ToolName, type ToolResult } from '../../runtime/protocol/tools/tools.ts';
import { listTools, type ToolDefinition } from '../tools/definitions.ts';
import { GUIDANCE, SKILL } from '../tools/guidance.ts';
import type { Asking } from './asking.ts';
import { withCommand } from './command.ts';
import { hasFullAccess } from './compat.ts';
import type { Conversations } from './conversations.ts';
import { refuseWithoutIntent } from './intent.ts';
import { attach, modelSees } from './screenshots.ts';
import type { Agent, ContentBlock, Context, Dispose, Execution, Tool } from './services.ts';
import type { Settings } from './settings.ts';
import { type Attachment, type RowMeta, TOOL_PREFIX } from './web-link.ts';
import { SILENT_WINDOWS, type Windows } from './windows.ts';
import { workingFolders } from './workspace.ts';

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
  asking: Asking;
  windows: Windows;
  /** What a person types in place of `reins`. */
  command: string;
}

const TOOL_NAMES = new RegExp(`\\b(?:${ToolName.options.join('|')}|browser_(?=\\*))`, 'g');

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
      systemPrompt.section({
        name: 'reins',
        order: 150,
        text: () => (this.#registered.size ? this.#renamed(GUIDANCE) : ''),
      });
    });
  }

  #offer(): void {
    const { context, settings } = this.#parts;
    const wanted = settings.switches.tools ? listTools(settings.enabledOptions) : [];
    const taken = this.#register(wanted);
    if (taken.length > 0 && this.conflicts.length === 0) {
      // All of them, so that the model never takes another plugin's tool for one of this set.
      this.conflicts = taken;
      context.logger.warn(`Another plugin has ${taken.join(', ')}, so Reins' tools start with ${TOOL_PREFIX}.`);
      this.#register(wanted);
    }
    this.#skill?.();
    const skill = { ...SKILL, description: this.#renamed(SKILL.description), content: this.#renamed(SKILL.content) };
    this.#skill = this.#registered.size ? context.get('skills')?.register({ ...skill, source: 'bundled' }) : undefined;
  }

  /** Makes these the registered tools, and gives the names that DSH refused. */
  #register(wanted: ToolDefinition[]): string[] {
    const tools = wanted.map((definition) => this.#toolFor(definition));
    for (const [name, unregister] of this.#registered) {
      if (tools.some((tool) => tool.name === name)) continue;
      unregister();
      this.#registered.delete(name);
    }
    const taken: string[] = [];
    for (const tool of tools.filter(({ name }) => !this.#registered.has(name))) {
      try {
        this.#registered.set(tool.name, this.#parts.context.tools.register(tool));
      } catch {
        taken.push(tool.name);
      }
    }
    return taken;
  }

  /** One of Reins' own texts, with the tools named as the model knows them. */
  #renamed(text: string): string {
    return this.conflicts.length > 0 ? text.replace(TOOL_NAMES, `${TOOL_PREFIX}$&`) : text;
  }

  /** Refusals and handoffs name tools and commands. Any other result is mostly a page's words, which stay as they are. */
  #textOf(tool: ToolName, result: ToolResult): string {
    const { windows, command } = this.#parts;
    if (windows.areSilent && result.steps[0]?.code === 'REVOKED') return refused('UNAVAILABLE', SILENT_WINDOWS).text;
    const respell = (line: string): string => withCommand(this.#renamed(line), command);
    return result.text.replace(tool === 'browser_handoff' ? /^.*/ : /^refused .*/gm, respell);
  }

  // No `timeoutMs`: DSH would count the person's time over a question, and then discard a result that says input was sent.
  #toolFor({ name, description, inputSchema }: ToolDefinition): Tool<Reply> {
    return {
      name: this.#renamed(name),
      description: this.#renamed(description),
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
    if (refusal) return { text: this.#textOf(tool, refusal), row: { version: 1, at: Date.now() } };
    const args = parseArguments(tool, input);
    const result = await this.#call(tool, args, { ...execution, agent });
    const { tab } = result;
    const screenshot = result.image && (await attach(context, result.image));
    const image = screenshot && (await modelSees(context, agent.session, signal)) ? screenshot : undefined;
    const scaled = image && image.width !== result.image?.width;
    const scale = scaled ? `\nThe attached copy is scaled down to ${image.width}x${image.height}.` : '';
    return { text: this.#textOf(tool, result) + scale, image, row: { version: 1, at: Date.now(), tab, screenshot } };
  }

  async #call(tool: ToolName, input: unknown, execution: Execution & { agent: Agent }): Promise<ToolResult> {
    const { context, client, settings, conversations, asking } = this.#parts;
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
        workingFolders: workingFolders(session.header.cwd, context.get('workingDirectory')?.get(session)),
      },
      tool,
      input,
      signal: execution.signal,
      ask: (question, withdrawn) => asking.ask(execution, question, AbortSignal.any([withdrawn, execution.signal])),
    });
  }
}
