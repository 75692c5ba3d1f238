import type { ComponentChildren } from 'preact';
import { answerLabel, inLanguage, SHARED_TEXT } from '../../../runtime/common/languages.ts';
import { unlistedSite } from '../../../runtime/common/sites.ts';
import { language, stepInWords, words } from '../popup-text.ts';
import { Entry } from './entry.tsx';
import type { Order, View } from './messages.ts';

export interface SectionProps {
  view: View;
  send(order: Order): void;
}

interface CardProps extends Pick<SectionProps, 'send'> {
  title: string;
  text: string;
  hint?: string;
  risky: boolean;
  /** The last one says no. */
  choices: [label: string, order: Order][];
}

function Card({ title, text, hint, risky, choices, send }: CardProps) {
  return (
    <section class={risky ? 'card risk' : 'card question'}>
      <h2>{title}</h2>
      <p>{text}</p>
      <div class="choices">
        {choices.map(([label, order], index) => (
          <button key={label} type="button" class={index ? '' : 'primary'} data-answer onClick={() => send(order)}>
            {label}
          </button>
        ))}
      </div>
      {hint && <p class="soft hint">{hint}</p>}
    </section>
  );
}

/** One at a time, so that no answer slides the next question's buttons under the pointer ready to press. */
export function Questions({ view: { widened, questions }, send }: SectionProps) {
  if (widened) {
    const choices: CardProps['choices'] = [
      [words.keepRestricted, { order: 'keepRestricted' }],
      [words.allowPersonal, { order: 'allowPersonal' }],
    ];
    return <Card key="widened" title={words.widened} text={words.widenedWhy} risky choices={choices} send={send} />;
  }
  if (!questions[0]) return null;
  const { id, kind, label, text, offers, aboutSecret } = questions[0];
  const choices: CardProps['choices'] = offers.map((answer) => [
    offers.length === 1 ? words.allow : answerLabel(language, answer, aboutSecret),
    { order: 'answer', id, answer },
  ]);
  choices.push([words.deny, { order: 'answer', id, answer: 'no' }]);
  const title = words.asks[kind](label) + (questions.length > 1 ? ` (1/${questions.length})` : '');
  const hint =
    offers.includes('always') && kind !== 'saving' ? inLanguage(language, SHARED_TEXT).alwaysMeans : undefined;
  return (
    <Card
      key={id}
      risky={kind === 'risk'}
      title={title}
      text={inLanguage(language, text)}
      hint={hint}
      choices={choices}
      send={send}
    />
  );
}

export function List({ title, empty, children }: { title: string; empty?: string; children: ComponentChildren[] }) {
  if (children.length === 0 && !empty) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children.length > 0 ? <ul>{children}</ul> : <p class="soft">{empty}</p>}
    </section>
  );
}

export function Tabs({ view, send }: SectionProps) {
  return (
    <List title={words.tabs} empty={words.noTabs}>
      {view.tabs.map(({ lease, chromeTab, title, label, state, request }) => (
        <li key={lease} class={`tab ${state}`}>
          <div class="grow">
            <button type="button" class="plain line" onClick={() => send({ order: 'show', chromeTab })}>
              {title}
            </button>
            <p class="soft line">{`${label} · ${words.states[state]}`}</p>
          </div>
          {(state === 'interrupted' || state === 'handedOff') && (
            <button type="button" class="primary" onClick={() => send({ order: 'resume', lease })}>
              {state === 'handedOff' ? words.continue : words.resume}
            </button>
          )}
          <button type="button" data-urgent onClick={() => send({ order: 'stop', lease })}>
            {words.stop}
          </button>
          {request && <p class="request">{request}</p>}
        </li>
      ))}
    </List>
  );
}

export function Captures({ view, send }: SectionProps) {
  return (
    <List title={words.recording}>
      {view.captures.map(({ chromeTab, title, label }) => (
        <li key={chromeTab} class="tab stopped" title={words.recordedBy(label)}>
          <div class="grow">
            <button type="button" class="plain line" onClick={() => send({ order: 'show', chromeTab })}>
              {title}
            </button>
            <p class="soft line">{label}</p>
          </div>
          <button type="button" onClick={() => send({ order: 'stopCapture', chromeTab })}>
            {words.stopRecording}
          </button>
        </li>
      ))}
    </List>
  );
}

export function Paused({ view, send }: SectionProps) {
  return (
    <List title={words.waitingForYou}>
      {view.pauses.map(({ scope, label, why }) => (
        <li key={scope} class={`tab ${why}`}>
          <div class="grow">
            <p class="line">{label}</p>
            <p class="soft">{words[why]}</p>
          </div>
          {why === 'stopped' && (
            <button type="button" disabled={!view.accessMode} onClick={() => send({ order: 'allowAgain', scope })}>
              {words.allowAgain}
            </button>
          )}
        </li>
      ))}
    </List>
  );
}

export function RecentSteps({ view }: SectionProps) {
  return (
    <List title={words.recentSteps}>
      {view.recentSteps.map(({ at, label, kind, target, page, outcome }) => (
        <li key={at} title={`${label} · ${page}`}>
          <time class="soft">{new Date(at).toLocaleTimeString(language, { timeStyle: 'short' })}</time>
          <p class="grow line">{stepInWords(kind, target)}</p>
          <span class={`outcome ${outcome}`}>{words.outcomes[outcome]}</span>
        </li>
      ))}
    </List>
  );
}

export function Grants({ view, send }: SectionProps) {
  return (
    <List title={words.grants}>
      {view.grants.map(({ scope, label, origin }) => (
        <li key={`${scope} ${origin}`}>
          <div class="grow">
            <p>{origin}</p>
            <p class="soft line">{label}</p>
          </div>
          <button
            type="button"
            class="plain remove"
            aria-label={words.takeBack(origin)}
            onClick={() => send({ order: 'withdrawGrant', scope, origin })}
          >
            ×
          </button>
        </li>
      ))}
    </List>
  );
}

export function Sites({ view, send }: SectionProps) {
  if (!view.accessMode) return null;
  return (
    <List
      title={`${words.sites} · ${words.modes[view.accessMode]}`}
      empty={view.accessMode === 'personal' ? words.anySite : words.noSites}
    >
      {view.allowedOrigins.map((origin) => (
        <li key={origin}>
          <p class="grow">{origin}</p>
          {view.alwaysOrigins.includes(origin) && <span class="soft">{words.asksOnlyRisks}</span>}
          <button
            type="button"
            class="plain remove"
            aria-label={words.remove(origin)}
            onClick={() => send({ order: 'removeSite', origin })}
          >
            ×
          </button>
        </li>
      ))}
    </List>
  );
}

/** Starts with the site of the tab that the popup hangs over, unless that is allowed already. */
export function AllowSite({ view, send, address }: SectionProps & { address: string | undefined }) {
  if (!view.accessMode) return null;
  const suggested = unlistedSite(address, view.allowedOrigins) ?? '';
  return (
    <Entry
      key={`${suggested} ${view.allowedOrigins.length}`}
      name="site"
      label={words.siteToAllow}
      initial={suggested}
      placeholder={words.siteExample}
      button={words.allowSite}
      onEnter={(site) => send({ order: 'allowSite', site })}
    />
  );
}

export function Profile({ view: { profileName }, send }: SectionProps) {
  return (
    <section>
      <h2>{profileName ? words.profileCalled(profileName) : words.profile}</h2>
      <Entry
        key={profileName}
        name="profile"
        label={words.profile}
        initial={profileName}
        placeholder={words.profileExample}
        button={words.save}
        onEnter={(name) => send({ order: 'nameProfile', name })}
      />
    </section>
  );
}
