// The differences between DSH versions, for both halves of the plugin. Features are detected; versions never compared.
import type { IncomingMessage } from 'node:http';
import type { ClientContext, SessionList } from './client/services.ts';
import type { Context, Message, Services, Session } from './services.ts';
import { NAMESPACE, ROUTE } from './web-link.ts';

/** The preset service changed its signature in 0.1.5; the sandbox's did not. It can change in mid-conversation. */
export function hasFullAccess(context: Context, session: Session): boolean {
  return context.get('sandboxPolicy')?.resolve({ session }).mode === 'danger-full-access';
}

/** Under the policy `never`, DSH rejects a request without showing it, which is not the person's "no". */
export function showsApprovals(approval: Services['approval'], session: Session): boolean {
  return (approval.overrideOf?.(session) ?? approval.config?.policy) !== 'never';
}

/** Later versions reject the source kind `plugin`, and all accept a kind of our own. */
export function contextMessage(summary: string, text: string): Message {
  const source = { kind: 'dsh-reins', form: 'notice', summary } as const;
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source };
}

/** From 0.1.5 DSH has a login. Returns the HTTP status that turns a request away. */
export function loginRejection(context: Context, request: IncomingMessage): number | undefined {
  return context.get('connection')?.requestRejection?.(request);
}

/** The desktop app may have no web server. Its connection then carries the same paths, behind its own checks. */
export function serveThroughConnection(
  context: Context,
  routes: { name: string; method: string }[],
  fetch: (request: Request) => Promise<Response>,
): void {
  context.inject(['connection'], (scoped) => {
    const registry = scoped.connection.fetch;
    if (!registry || scoped.get('webServer')) return;
    for (const { name, method } of routes) {
      const route = { path: `${ROUTE}/${name}`, methods: [method], requestBody: 'buffered', fetch } as const;
      scoped.effect(() => registry.register(route));
    }
  });
}

/** 0.2 drops `current`, and marks the row that the main view retains. */
export function currentConversation({ current, byId }: SessionList): string | undefined {
  return current ?? Object.values(byId).find((row) => (row.retainedBy?.mainView ?? 0) > 0)?.id;
}

/** A card under Settings > Plugins where DSH has that slot, and until then a settings page of our own. */
export function placeSettings({ slots }: ClientContext, component: unknown): void {
  const leaveSection = slots.inject('settings.section', () =>
    slots.register({ name: 'settings.section', id: NAMESPACE, order: 60, label: 'Reins' }, component),
  );
  slots.inject('settings.plugin.item', () => {
    leaveSection();
    return slots.register({ name: 'settings.plugin.item', key: NAMESPACE }, component);
  });
}

/** Shows a component in the right column, until the result is called. From 0.1.5 that column has tabs. */
export function placeColumn(context: ClientContext, component: unknown, title: string): () => void {
  const { slots } = context;
  const leaveTabs = context.get('sidebarRightTabs')?.register({ id: NAMESPACE, kind: NAMESPACE, title: () => title });
  // Before that it has one occupant, and a priority below DSH's own takes its place.
  const slot = leaveTabs ? { name: 'sidebar.right.pane.tab', key: NAMESPACE } : { name: 'details', priority: -1 };
  const leaveSlot = slots.inject(slot.name, () => slots.register(slot, component));
  if (leaveTabs) context.get('sidebarRight')?.openTab(NAMESPACE);
  else context.get('layout')?.openDetails();
  return () => {
    const sidebar = context.get('sidebarRight');
    // Only while it is in front: after a switch, the sidebar speaks of another conversation's tabs.
    const front = sidebar?.active();
    if (front?.kind === NAMESPACE) sidebar?.close(front.id);
    leaveSlot();
    if (leaveTabs) leaveTabs();
    else context.get('layout')?.closeDetails();
  };
}

/** The desktop app opens no window on its own origin, and hands an http address to the person's browser. */
export const DESKTOP_ORIGIN = 'dsh-app://app';
