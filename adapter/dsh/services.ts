// The parts of DSH that the plugin uses, by shape. DSH supplies them at run time, and none of its packages is imported.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Attachment } from './web-link.ts';

export type Dispose = () => void;
export type ContentBlock = { type: 'text'; text: string } | { type: 'image'; attachment: Attachment };

export interface Session {
  id: string;
  header: { cwd?: string; origin?: string; parentSession?: string };
  requestHeader(): { config: { provider: string; model: string } } | undefined;
}

export interface Message {
  id: string;
  role: 'user';
  content: ContentBlock[];
  source: { kind: string; form?: 'notice'; summary?: string };
}

export interface SessionEvent {
  type: string;
  data: unknown;
}

export interface Agent {
  session: Session;
}

export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' };

export interface Execution {
  callId: string;
  name: string;
  signal: AbortSignal;
  agent?: Agent;
}

export interface Tool<Value> {
  name: string;
  description: string;
  parameters: object;
  output: {
    schema: object;
    render(input: unknown, value: Value): ContentBlock[];
    presentationMeta(input: unknown, value: Value): unknown;
  };
  execute(input: unknown, execution: Execution): Promise<Value>;
}

export interface SettingsScope {
  get(): unknown;
  watch(listener: () => void): Dispose;
  update(patch: object): Promise<void>;
}

export interface Services {
  agents: { get(id: string): Agent | undefined };
  approval: {
    config?: { policy?: string };
    overrideOf?(session: Session): string | undefined;
    request(request: {
      agent: Agent;
      toolName: string;
      callId: string;
      reason: string;
      signal: AbortSignal;
    }): Promise<string>;
  };
  attachments: {
    saveImage(image: { data: Uint8Array; mediaType: string; name: string }): Promise<Attachment>;
    readImage(attachment: Attachment): Promise<{ data: Uint8Array }>;
  };
  connection: {
    authenticatedUrl?(base: string): string;
    requestRejection?(request: IncomingMessage): number | undefined;
    fetch?: {
      register(route: {
        path: string;
        methods: readonly string[];
        requestBody: 'buffered';
        fetch(request: Request): Promise<Response>;
      }): Dispose;
    };
  };
  llm: {
    resolveModelInfo(provider: string, model: string, signal: AbortSignal): Promise<{ inputModalities?: string[] }>;
  };
  loader: { await(): Promise<unknown> };
  profileContext: { home: string };
  workingDirectory: { get(session: Session): string };
  sandboxPolicy: { resolve(subject: { session: Session }): { mode: string } };
  sessionTitle: { get(session: Session): { title: string } | undefined };
  settings: { register?(namespace: string, schema: unknown, options: { base: object }): SettingsScope };
  skills: { register(skill: { name: string; description: string; content: string; source: 'bundled' }): Dispose };
  systemPrompt: { section(section: { name: string; order: number; text(): string }): Dispose };
  tools: { register<Value>(tool: Tool<Value>): Dispose };
  userQuestions: {
    ask(request: {
      agent: Agent;
      signal: AbortSignal;
      questions: { id: string; header: string; question: string; options: { label: string }[] }[];
    }): Promise<{ answers: { selected: string[] }[] }>;
  };
  webServer: {
    port: number;
    register(route: {
      kind: 'prefix';
      path: string;
      handler(request: IncomingMessage, response: ServerResponse): Promise<void>;
    }): Dispose;
  };
}

export interface Context extends Pick<Services, 'tools'> {
  logger: { warn(message: string): void };
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(names: Name[], use: (context: Context & Pick<Services, Name>) => unknown): void;
  effect(start: () => () => unknown): void;
  on(name: 'session/event', listener: (session: Session, event: SessionEvent) => void): void;
  on(name: 'session/disposed', listener: (session: Session) => void): void;
  on(name: 'agent/created', listener: () => void): void;
  on(
    name: 'agent/pre-step',
    listener: (step: { agent: Agent; messages: Message[] }, next: () => Promise<StepDecision>) => Promise<StepDecision>,
  ): void;
}
