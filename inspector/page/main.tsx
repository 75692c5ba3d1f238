import { type JSX, render } from 'preact';
import * as z from 'zod';
import { Details } from './details.tsx';
import { openFeed, readConfig } from './feed.ts';
import { LANDMARKS } from './history.ts';
import { Session } from './session.ts';
import { Stage } from './stage.tsx';
import { StatelyButton } from './stately-button.tsx';
import { Story } from './story/story.tsx';
import { Timeline } from './timeline.tsx';
import { Toolbar } from './toolbar.tsx';
import { Tree } from './tree.tsx';
import { language, words } from './words/words.ts';

// The page's policy allows no generated code.
z.config({ jitless: true });

const config = readConfig();
const session = new Session();
document.documentElement.lang = language;
document.title = words.title;

function App(): JSX.Element {
  const { message, history } = session;
  const damage = history.notices.filter((notice) => notice.damage);
  const [first] = damage.length > 0 ? damage : history.notices;
  return (
    <>
      <Toolbar session={session} config={config} />
      {first && (
        <details class={first.damage ? 'notices damage' : 'notices'}>
          <summary>
            {first.damage && <b>{words.untrusted}</b>}
            {first.message}
            {history.notices.length > 1 && words.moreNotices(history.notices.length - 1)}
          </summary>
          {history.notices.slice(0, 50).map(({ seq, message }) => (
            <p key={message}>
              <a href={`#seq=${seq}`}>{words.atStep(seq)}</a>: {message}
            </p>
          ))}
        </details>
      )}
      <View />
      <output key={message} class="toast">
        {message}
      </output>
    </>
  );
}

function View(): JSX.Element {
  const { focus, current, screen } = session;
  if (!focus || !current) return <p class="empty">{whyEmpty()}</p>;
  if (screen === 'story') return <Story session={session} />;
  return (
    <main class="charts">
      <Tree session={session}>
        <StatelyButton session={session} url={config.statelyUrl} />
      </Tree>
      <Stage session={session} actor={focus} />
      <Details session={session} actor={focus} moment={current} />
      <Timeline session={session} />
    </main>
  );
}

function whyEmpty(): string {
  const count = session.history.moments.length;
  if (session.status === 'loading') return words.reading(count);
  if (count > 0) return words.noMatch;
  if (session.status === 'closed') return words.serverGone;
  return config.live ? words.nothingYet : words.emptyFile;
}

type Keys = Record<string, (shift: boolean) => void>;

const JUMP_KEYS: Keys = Object.fromEntries(
  LANDMARKS.map((name) => [name.charAt(0), (shift: boolean) => session.jump(name, shift ? -1 : 1)]),
);

/** In the story, the other keys scroll the page. */
const CHART_KEYS: Keys = {
  ...JUMP_KEYS,
  arrowleft: (shift) => session.seek(session.position - (shift ? 10 : 1)),
  arrowright: (shift) => session.seek(session.position + (shift ? 10 : 1)),
  home: () => session.seek(0),
  end: () => session.toEnd(),
  ' ': () => session.togglePlay(),
};

/** The controls that have a use of their own for this key. */
function ownersOf(key: string): string {
  const always = 'select, dialog *, [type=datetime-local]';
  if (key === ' ') return `${always}, button, summary`;
  return key.startsWith('Arrow') ? `${always}, .canvas` : always;
}

addEventListener('keydown', (event) => {
  const act = (session.screen === 'charts' ? CHART_KEYS : JUMP_KEYS)[event.key.toLowerCase()];
  if (
    !act ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    (event.target as Element).matches?.(ownersOf(event.key))
  )
    return;
  event.preventDefault();
  act(event.shiftKey);
});
addEventListener('hashchange', () => session.openLink(location.hash));

let drawing = false;
let linkTimer: number | undefined;
session.onChange = () => {
  if (drawing) return;
  drawing = true;
  queueMicrotask(() => {
    drawing = false;
    render(<App />, document.getElementById('app') as HTMLElement);
    if (session.status === 'ready') document.getElementById('unread')?.remove();
  });
  // Browsers limit how often a page may change its address.
  clearTimeout(linkTimer);
  if (session.status !== 'loading')
    linkTimer = window.setTimeout(() => history.replaceState(null, '', session.link()), 150);
};
session.onChange();
openFeed(
  (batch) => session.receive(batch),
  () => session.update({ status: 'closed' }),
);
