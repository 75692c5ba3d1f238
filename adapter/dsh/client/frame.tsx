/** @jsxImportSource react */
import { Component, type ComponentType, type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { type Words, wordsFor } from './dsh-text.ts';
import type { Server } from './server.ts';
import type { ClientContext } from './services.ts';

export interface Supplied {
  server: Server;
  words: Words;
}

class Boundary extends Component<{ fallback: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <span className="reins-muted">{this.props.fallback}</span> : this.props.children;
  }
}

export const localeOf = (context: ClientContext): string =>
  context.get('locale')?.getSnapshot().active ?? navigator.language;

/** Gives a component the server and the person's language, and keeps its faults out of DSH's page. */
export function framed<Props>(
  context: ClientContext,
  server: Server,
  View: ComponentType<Props & Supplied>,
): ComponentType<Props> {
  const subscribe = (listener: () => void): (() => void) => context.get('locale')?.subscribe?.(listener) ?? (() => {});
  const language = (): string => localeOf(context);
  return function Framed(props) {
    const words = wordsFor(useSyncExternalStore(subscribe, language));
    return (
      <Boundary fallback={words.broken}>
        <View {...props} server={server} words={words} />
      </Boundary>
    );
  };
}

/** Runs `poll` now and then again after each pause, while the page can be seen. `poll` must be stable. */
export function usePolling(poll: (current: () => boolean) => Promise<void>, pauseMs: number): void {
  useEffect(() => {
    let current = true;
    let timer: ReturnType<typeof setTimeout>;
    const run = async (): Promise<void> => {
      if (!document.hidden) await poll(() => current);
      if (current) timer = setTimeout(run, pauseMs);
    };
    void run();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [poll, pauseMs]);
}
