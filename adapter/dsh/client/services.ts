// The parts of DSH's web client that the plugin uses, by shape.

export interface SessionList {
  current?: string;
  byId: Record<string, { id: string; origin?: string; parentId?: string; retainedBy?: { mainView?: number } }>;
}

/** A tool call while it runs, or its result. */
export interface ToolBlock {
  callId?: string;
  argsRaw?: string;
  call?: { argsRaw: string } | null;
  content?: readonly { type: string; text?: string }[];
  isError?: boolean;
  meta?: unknown;
}

export interface SessionProps {
  sessionId: string;
  useSession?<Selected>(select: (snapshot: { nodes?: readonly ToolBlock[] }) => Selected): Selected;
}

type RpcResult = { ok: true; value: unknown } | { ok: false; error: { message: string } };

export interface ClientContext {
  slots: {
    inject(name: string, register: () => () => void): () => void;
    register(options: { name: string; [option: string]: unknown }, component: unknown): () => void;
  };
  sessions: { list: { getSnapshot(): SessionList; subscribe(listener: () => void): () => void } };
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<RpcResult> } };
  get(name: 'locale'): { getSnapshot(): { active?: string }; subscribe?(listener: () => void): () => void } | undefined;
  get(name: 'layout'): { openDetails(): void; closeDetails(): void } | undefined;
  get(
    name: 'sidebarRight',
  ):
    | { openTab(kind: string): void; active(): { id: string; kind: string } | undefined; close(id: string): void }
    | undefined;
  get(
    name: 'sidebarRightTabs',
  ): { register(tab: { id: string; kind: string; title(): string }): () => void } | undefined;
  effect(start: () => () => void): void;
  inject(names: string[], use: (context: ClientContext) => void): void;
}
