import { dropSecondClicks } from '../../../runtime/common/press-guard.ts';
import { CONTROLS_MARK } from '../../../runtime/protocol/page-link.ts';
import { placeSettings } from '../compat.ts';
import { NAMESPACE, TOOL_PREFIX } from '../web-link.ts';
import { Card } from './card.tsx';
import { TOOL_NAMES } from './dsh-text.ts';
import { framed } from './frame.tsx';
import { LeasedTab } from './header.tsx';
import { liveViewSwitch } from './live.tsx';
import styles from './reins.css';
import { Row } from './row.tsx';
import { type Server, serverOf } from './server.ts';
import type { ClientContext } from './services.ts';
import { reportVisibility } from './visibility.ts';

// A throw from here, or a missing service in an exported `inject`, would replace DSH's whole page with an error.
function attempt(part: string, start: () => void): void {
  try {
    start();
  } catch (error) {
    console.error(`Reins could not start its ${part}:`, error);
  }
}

function fill({ slots }: ClientContext, options: { name: string; id?: string; key?: string }, view: unknown): void {
  slots.inject(options.name, () => {
    let leave = (): void => {};
    attempt(options.name, () => {
      leave = slots.register(options, view);
    });
    return leave;
  });
}

function addStyles(): () => void {
  const style = Object.assign(document.createElement('style'), { textContent: styles });
  document.head.append(style);
  return () => style.remove();
}

async function addRows(context: ClientContext, server: Server): Promise<void> {
  // Where another plugin has these names, the calls are its own and so are their rows.
  const conflicted = await server('conflicted', null).catch(() => false);
  const keys = TOOL_NAMES.flatMap((name) => (conflicted ? [TOOL_PREFIX + name] : [TOOL_PREFIX + name, name]));
  const row = framed(context, server, Row);
  attempt('rows', () => {
    for (const key of keys) fill(context, { name: 'tool.call.toolview', key }, row);
  });
}

function guardPresses(): () => void {
  const removal = new AbortController();
  dropSecondClicks(
    '.reins-offers button, .reins-held button, .reins-watch, .reins-live button, .reins-card :is(input[type=checkbox], label)',
    removal.signal,
  );
  return () => removal.abort();
}

export function apply(root: ClientContext): void {
  attempt('client', () => {
    document.documentElement.setAttribute(CONTROLS_MARK, '');
    root.inject(['connection', 'sessions'], (context) => {
      attempt('window reports', () => context.effect(() => reportVisibility(context, serverOf(context))));
    });
    root.inject(['connection', 'slots'], (context) => {
      const server = serverOf(context);
      const header = { name: 'conversation.session.header.actions', id: NAMESPACE };
      attempt('styles', () => context.effect(addStyles));
      attempt('press guard', () => context.effect(guardPresses));
      attempt('card', () => placeSettings(context, framed(context, server, Card)));
      attempt('header', () => fill(context, header, framed(context, server, LeasedTab)));
      attempt('live view', () =>
        fill(context, { ...header, id: `${NAMESPACE}-live` }, liveViewSwitch(context, server)),
      );
      void addRows(context, server);
    });
  });
}
