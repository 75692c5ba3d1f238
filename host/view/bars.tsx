import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Link } from './link.ts';
import { words } from './view-text.ts';

const ICONS = {
  back: 'M13 8H3m4.5-4.5L3 8l4.5 4.5',
  forward: 'M3 8h10M8.5 3.5 13 8l-4.5 4.5',
  reload: 'M13 8a5 5 0 1 1-1.5-3.5L13 6m0-3.5V6H9.5',
  newTab: 'M8 3v10M3 8h10',
};

function IconButton(props: { icon: keyof typeof ICONS; enabled?: boolean; onClick(): void }): JSX.Element {
  const label = words[props.icon];
  return (
    <button
      type="button"
      class="icon"
      title={label}
      aria-label={label}
      disabled={!props.enabled}
      onClick={props.onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[props.icon]} />
      </svg>
    </button>
  );
}

export function Toolbar({ link }: { link: Link }): JSX.Element {
  const { shown, tabs = [] } = link.state ?? {};
  /** What the person is typing, and whether it is for a new tab. */
  const [draft, setDraft] = useState<{ text: string; newTab: boolean }>();
  const field = useRef<HTMLInputElement>(null);
  const open = shown && shown.control !== 'closed' && !link.lost ? shown : undefined;
  const go = (kind: 'back' | 'forward' | 'reload') => () =>
    open && link.request('input', { tab: open.tab, input: { kind } });

  function submit(event: Event): void {
    event.preventDefault();
    const url = field.current?.value ?? '';
    if (open && !draft?.newTab) link.request('input', { tab: open.tab, input: { kind: 'address', url } });
    else link.request('open', { url });
    field.current?.blur();
  }

  function startNewTab(): void {
    setDraft({ text: '', newTab: true });
    field.current?.focus();
  }

  return (
    <header>
      <nav aria-label={words.tabs}>
        {tabs.map(({ tab, title }) => (
          <button
            type="button"
            key={tab}
            title={title}
            aria-current={tab === shown?.tab}
            onClick={() => link.request('pick', { tab })}
          >
            {title}
          </button>
        ))}
        <IconButton icon="newTab" enabled={!link.lost} onClick={startNewTab} />
      </nav>
      <form onSubmit={submit}>
        <IconButton icon="back" enabled={open?.surround.canGoBack} onClick={go('back')} />
        <IconButton icon="forward" enabled={open?.surround.canGoForward} onClick={go('forward')} />
        <IconButton icon="reload" enabled={open !== undefined} onClick={go('reload')} />
        <input
          ref={field}
          aria-label={words.address}
          placeholder={words.typeAddress}
          spellcheck={false}
          value={draft?.text ?? shown?.surround.url ?? ''}
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={({ currentTarget }) => setDraft({ text: currentTarget.value, newTab: draft?.newTab ?? false })}
          onBlur={() => setDraft(undefined)}
        />
      </form>
    </header>
  );
}

function statusOf({ state, lost, fault }: Link): string {
  if (lost) return words.lost;
  if (fault || !state) return fault;
  if (state.stopped && state.shown?.control !== 'agent') return words.stopped;
  return state.shown ? words.control[state.shown.control] : words.noTab;
}

/** Who has the tab, and what the person can do about it. Its height is fixed, so the page is not laid out anew. */
export function StatusBar({ link }: { link: Link }): JSX.Element {
  const { shown, stopped } = (!link.lost && link.state) || {};
  const status = statusOf(link);
  const command = (name: 'continue' | 'stop' | 'allow'): JSX.Element => (
    <button
      type="button"
      key={name}
      class={name}
      data-urgent={name === 'stop' || undefined}
      onClick={() => link.request('command', name)}
    >
      {words[name]}
    </button>
  );
  return (
    <footer data-control={link.fault || link.lost ? 'fault' : shown?.control}>
      <p role="status" title={status}>
        {status}
      </p>
      {shown?.control === 'closed' && (
        <button type="button" class="continue" onClick={() => link.request('pick', { tab: shown.tab })}>
          {words.reopen}
        </button>
      )}
      {shown?.control === 'person' && command('continue')}
      {stopped && command('allow')}
      {(shown?.control === 'agent' || shown?.control === 'person') && command('stop')}
    </footer>
  );
}
