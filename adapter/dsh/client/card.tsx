/** @jsxImportSource react */
import { type ReactNode, useCallback, useEffect, useId, useRef, useState } from 'react';
import { holdChangedControls } from '../../../runtime/common/press-guard.ts';
import type { Switches } from '../switches.ts';
import type { CardState } from '../web-link.ts';
import { AllowSite } from './allow-site.tsx';
import type { Words } from './dsh-text.ts';
import { type Supplied, usePolling } from './frame.tsx';
import { Links } from './links.tsx';

const OPTIONS = ['evaluate', 'capture', 'login', 'devtools', 'emulate'] as const;

function Field({ text, control }: { text: (string | undefined)[]; control(id: string): ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="reins-field">
      <div>
        <label htmlFor={id}>{text[0]}</label>
        <p>{text[1]}</p>
      </div>
      {control(id)}
    </div>
  );
}

function Controls(props: { state: CardState; words: Words; change(patch: Partial<Switches>): void }): ReactNode {
  const { state, words, change } = props;
  const { switches, broker } = state;
  const connected = 'error' in broker ? [] : broker.browsers.flatMap(({ profile }) => profile ?? []);
  const profiles = [...new Set([...connected, switches.browser])].filter(Boolean);
  const toggle = (name: keyof Words['switches']): ReactNode => (
    <Field
      key={name}
      text={words.switches[name]}
      control={(id) => (
        <input
          id={id}
          name={name}
          type="checkbox"
          role="switch"
          checked={switches[name]}
          aria-checked={switches[name]}
          onChange={({ target }) => change({ [name]: target.checked })}
        />
      )}
    />
  );
  return (
    <>
      <Field
        text={[words.approval, words.modes[switches.approvalMode][1]]}
        control={(id) => (
          <select
            id={id}
            name="approvalMode"
            value={switches.approvalMode}
            onChange={({ target }) => change({ approvalMode: target.value as Switches['approvalMode'] })}
          >
            {Object.entries(words.modes).map(([mode, [label]]) => (
              <option key={mode} value={mode}>
                {label}
              </option>
            ))}
          </select>
        )}
      />
      <Field
        text={words.pin}
        control={(id) => (
          <select
            id={id}
            name="browser"
            value={switches.browser}
            onChange={({ target }) => change({ browser: target.value })}
          >
            <option value="">{words.anyProfile}</option>
            {profiles.map((profile) => (
              <option key={profile} value={profile}>
                {profile}
              </option>
            ))}
          </select>
        )}
      />
      {toggle('bridge')}
      {toggle('policy')}
      {toggle('tools')}
      {toggle('currentPage')}
      {switches.currentPage && (
        <Field
          text={words.pageChars}
          control={(id) => (
            <input
              id={id}
              key={switches.currentPageChars}
              name="currentPageChars"
              type="number"
              min={100}
              max={1_000_000}
              required
              defaultValue={switches.currentPageChars}
              onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
              onBlur={({ target }) => target.checkValidity() && change({ currentPageChars: target.valueAsNumber })}
            />
          )}
        />
      )}
      <h4>{words.optional}</h4>
      {OPTIONS.map((option) => toggle(option))}
    </>
  );
}

export function Card({ server, words }: Supplied): ReactNode {
  const [state, setState] = useState<CardState | 'unreachable'>();
  const [fault, setFault] = useState<string>();
  // A poll that began before a change must not put the switch back.
  const changes = useRef(0);

  const poll = useCallback(async () => {
    const before = changes.current;
    const next = await server('state', null).catch(() => 'unreachable' as const);
    if (before === changes.current) setState(next);
  }, [server]);
  usePolling(poll, 1500);

  // A note or a field that appears moves the switches below it.
  const card = useRef<HTMLElement>(null);
  const isLoaded = typeof state === 'object';
  useEffect(() => {
    const removal = new AbortController();
    if (isLoaded && card.current) holdChangedControls(card.current, '[role=switch]', removal.signal);
    return () => removal.abort();
  }, [isLoaded]);

  function change(patch: Partial<Switches>): void {
    changes.current++;
    setFault(undefined);
    server('change', patch).then(
      (next) => {
        changes.current++;
        setState(next);
      },
      (error: Error) => setFault(error.message),
    );
  }

  const alerts =
    typeof state === 'object'
      ? [
          state.conflicts.length > 0 && words.conflict(state.conflicts.join(', ')),
          state.settingsError && `${words.badSettings}\n${state.settingsError}`,
          fault,
        ]
      : [state && words.unreachable];
  return (
    <section ref={card} className="reins-card" aria-label={words.title}>
      <h3>{words.title}</h3>
      <p>{words.summary}</p>
      {alerts.filter(Boolean).map((alert) => (
        <div key={String(alert)} className="reins-note" role="alert">
          {alert}
        </div>
      ))}
      {state === undefined && <p>{words.loading}</p>}
      {typeof state === 'object' && (
        <>
          <Links state={state} words={words} />
          <AllowSite server={server} words={words} />
          <Controls state={state} words={words} change={change} />
        </>
      )}
    </section>
  );
}
