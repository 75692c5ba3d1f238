import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { focusStatus } from './focus.ts';
import type { Link } from './link.ts';
import { words } from './view-text.ts';

const ICONS = {
  back: 'M13 8H3m4.5-4.5L3 8l4.5 4.5',
  forward: 'M3 8h10M8.5 3.5 13 8l-4.5 4.5',
  reload: 'M13 8a5 5 0 1 1-1.5-3.5L13 6m0-3.5V6H9.5',
  newTab: 'M8 3v10M3 8h10',
  close: 'm4.5 4.5 7 7m0-7-7 7',
};

interface IconProps {
  icon: keyof typeof ICONS;
  label?: string;
  enabled?: boolean;
  onClick(): void;
}

function IconButton({ icon, label = words[icon], enabled, onClick }: IconProps): JSX.Element {
  return (
    <button type="button" class={`icon ${icon}`} title={label} aria-label={label} disabled={!enabled} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}

function Tabs({ link, onNewTab }: { link: Link; onNewTab(): void }): JSX.Element {
  const { shown, tabs = [] } = link.state ?? {};
  return (
    <nav aria-label={words.tabs}>
      {tabs.map(({ tab, title, closable }) => (
        <div class="tab" key={tab}>
          <button
            type="button"
            title={title}
            aria-current={tab === shown?.tab}
            onClick={() => link.request('pick', { tab })}
          >
            {title}
          </button>
          {closable && (
            <IconButton
              icon="close"
              label={words.closeTab(title)}
              enabled={!link.lost}
              onClick={() => link.request('close', { tab })}
            />
          )}
        </div>
      ))}
      <IconButton icon="newTab" enabled={!link.lost} onClick={onNewTab} />
    </nav>
  );
}

/** Why the person's last request came to nothing. It lies over the page, so the status stays in sight. */
function Fault({ link }: { link: Link }): JSX.Element {
  return (
    <div class="fault">
      <p role="alert">{link.fault}</p>
      <IconButton icon="close" enabled onClick={() => link.update({ fault: '' })} />
    </div>
  );
}

export function Toolbar({ link }: { link: Link }): JSX.Element {
  const shown = link.state?.shown;
  const [draft, setDraft] = useState<string>();
  /** While the person is in the address bar: the tab that it showed as they came, or none for a new one. */
  const target = useRef<{ tab?: string } | undefined>(undefined);
  const field = useRef<HTMLInputElement>(null);
  const open = shown && shown.control !== 'closed' && !link.lost ? shown : undefined;
  const go = (kind: 'back' | 'forward' | 'reload') => () =>
    open && link.request('input', { tab: open.tab, input: { kind } });

  function submit(event: Event): void {
    event.preventDefault();
    const url = field.current?.value ?? '';
    // If its tab has gone meanwhile, the address gets a new one, never the one that has taken its place.
    if (open && open.tab === (target.current ?? open).tab)
      link.request('input', { tab: open.tab, input: { kind: 'address', url } });
    else link.request('open', { url });
    focusStatus();
  }

  function startDraft(): void {
    if (draft === undefined) field.current?.select();
    target.current ??= { tab: open?.tab };
    link.stay(target.current.tab ?? shown?.tab ?? null);
  }

  function endDraft(): void {
    link.stay(null);
    // The person may have gone to another window for the rest of the address.
    if (document.activeElement === field.current && draft !== undefined) return;
    target.current = undefined;
    setDraft(undefined);
  }

  function startNewTab(): void {
    target.current = {};
    field.current?.focus();
    setDraft('');
  }

  return (
    <header>
      <Tabs link={link} onNewTab={startNewTab} />
      <form onSubmit={submit}>
        <IconButton icon="back" enabled={open?.surround.canGoBack} onClick={go('back')} />
        <IconButton icon="forward" enabled={open?.surround.canGoForward} onClick={go('forward')} />
        <IconButton icon="reload" enabled={open !== undefined} onClick={go('reload')} />
        <input
          ref={field}
          aria-label={words.address}
          placeholder={words.typeAddress}
          spellcheck={false}
          value={draft ?? shown?.surround.url ?? ''}
          onFocus={startDraft}
          onInput={({ currentTarget }) => setDraft(currentTarget.value)}
          onKeyDown={({ key, isComposing }) => key === 'Escape' && !isComposing && focusStatus()}
          onBlur={endDraft}
        />
      </form>
      {link.fault && <Fault link={link} />}
    </header>
  );
}

function statusOf({ state, lost }: Link): string {
  if (lost) return words.lost;
  if (!state) return '';
  const control = state.shown?.control;
  if (control === 'agent' || control === 'person') return words.control[control];
  if (state.stopped) return words.stopped;
  if (state.worksElsewhere) return words.worksElsewhere;
  if (state.awaitsMessage) return words.awaitsMessage;
  return control ? words.control[control] : words.noTab;
}

/** Who has the tab, and what the person can do about it. Its height is fixed, so the page is not laid out anew. */
export function StatusBar({ link }: { link: Link }): JSX.Element {
  const { shown, stopped, stoppable } = (!link.lost && link.state) || {};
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
    <footer data-control={link.lost || status === words.stopped ? 'halted' : shown?.control}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard leaves the page by it. */}
      <p role="status" title={status} tabIndex={0}>
        {status}
      </p>
      {shown?.control === 'closed' && (
        <button type="button" class="continue" onClick={() => link.request('pick', { tab: shown.tab })}>
          {words.reopen}
        </button>
      )}
      {shown?.control === 'person' && command('continue')}
      {stopped && command('allow')}
      {stoppable && command('stop')}
    </footer>
  );
}
