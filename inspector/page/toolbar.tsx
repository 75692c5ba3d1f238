import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { OUTCOMES } from '../../runtime/journal/selection.ts';
import { nameIn } from '../../runtime/journal/words/shared.ts';
import type { PageConfig } from './feed.ts';
import { IconButton, localTime } from './parts.tsx';
import { type Filters, SCREENS, type Session } from './session.ts';
import { words } from './words/words.ts';

export function Toolbar({ session, config }: { session: Session; config: PageConfig }): JSX.Element {
  const { filters, history, status } = session;
  const choices = useMemo(
    () => ({
      conversation: history.roots
        .filter(({ kind }) => kind === 'scope')
        .map(({ id, title }) => ({ value: id, label: title })),
      tab: [...history.tabs].map((value) => ({ value, label: value })),
      outcome: OUTCOMES.map((value) => ({ value, label: nameIn(words.states, value) })),
    }),
    [history.roots.length, history.tabs.size],
  );
  const set = (change: Filters): void => session.filter({ ...session.filters, ...change });
  // There may be thousands of conversations, and a step changes none of this.
  const selects = useMemo(
    () =>
      Object.entries(choices).map(([name, options]) => {
        const chosen = filters[name as keyof Filters] ?? '';
        const named = name === 'conversation' && chosen ? session.conversations[0]?.title : undefined;
        return (
          <select
            key={name}
            aria-label={nameIn(words.filters, name)}
            value={chosen}
            onChange={(event) => set({ [name]: event.currentTarget.value })}
          >
            <option value="">{nameIn(words.all, name)}</option>
            {chosen && !options.some(({ value }) => value === chosen) && (
              <option value={chosen}>{named ?? chosen}</option>
            )}
            {options.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        );
      }),
    [choices, filters],
  );

  const live = status === 'closed' ? 'disconnected' : session.following ? 'live' : 'paused';
  return (
    <header class="toolbar">
      <h1>
        Reins <span>{config.name ?? (config.live ? words.yourJournal : words.incidentFile)}</span>
      </h1>
      {config.live && (
        <button type="button" class={`status ${live}`} title={words.follow} onClick={() => session.toEnd()}>
          {words.status[live]}
        </button>
      )}
      <div class="group screens">
        {SCREENS.map((screen) => (
          <button
            key={screen}
            type="button"
            aria-pressed={screen === session.screen}
            onClick={() => session.update({ screen })}
          >
            {words.views[screen]}
          </button>
        ))}
      </div>
      <search class="filters">
        {selects}
        <TimeFilter name="since" filters={filters} set={set} />
        <TimeFilter name="until" filters={filters} set={set} />
        <button type="button" onClick={() => session.filter({})}>
          {words.clear}
        </button>
      </search>
      <IconButton icon="theme" label={words.switchTheme} onClick={switchTheme} />
    </header>
  );
}

function TimeFilter(props: { name: 'since' | 'until'; filters: Filters; set(change: Filters): void }): JSX.Element {
  const { name, filters, set } = props;
  const field = useRef<HTMLInputElement>(null);
  const filterFor = (value: string): string => value && String(Date.parse(value) + (name === 'until' ? 999 : 0));
  useLayoutEffect(() => {
    const input = field.current;
    const filter = filters[name] ?? '';
    // Writing to the field would upset a date that is still being typed.
    if (!input || (input === document.activeElement && filterFor(input.value) === filter)) return;
    input.value = filter && localTime(Number(filter)).slice(0, 19);
  }, [filters]);
  return (
    <label>
      {words.filters[name]}
      <input
        ref={field}
        type="datetime-local"
        step="1"
        max="9999-12-31T23:59:59"
        class={filters[name] ? '' : 'unset'}
        onChange={({ currentTarget }) => set({ [name]: filterFor(currentTarget.value) })}
      />
    </label>
  );
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}
