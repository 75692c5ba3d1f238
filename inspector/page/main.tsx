import { type JSX, render } from 'preact';
import * as z from 'zod';
import { Details } from './details.tsx';
import { openFeed, readConfig } from './feed.ts';
import { Session } from './session.ts';
import { Stage } from './stage.tsx';
import { Timeline } from './timeline.tsx';
import { Toolbar } from './toolbar.tsx';
import { Tree } from './tree.tsx';

// The page's policy allows no generated code.
z.config({ jitless: true });

const config = readConfig();
const session = new Session();

function App(): JSX.Element {
  const { focus, current, message, history } = session;
  const damage = history.notices.filter((notice) => notice.damage);
  const [first] = damage.length > 0 ? damage : history.notices;
  return (
    <>
      <Toolbar session={session} config={config} />
      {first && (
        <details class={first.damage ? 'notices damage' : 'notices'}>
          <summary>
            {first.damage && <b>This history cannot be trusted. </b>}
            {first.message}
            {history.notices.length > 1 && ` (and ${history.notices.length - 1} more)`}
          </summary>
          {history.notices.slice(0, 50).map(({ seq, message }) => (
            <p key={message}>
              <a href={`#seq=${seq}`}>At step {seq}</a>: {message}
            </p>
          ))}
        </details>
      )}
      {focus && current ? (
        <main>
          <Tree session={session} />
          <Stage session={session} actor={focus} />
          <Details session={session} actor={focus} moment={current} />
          <Timeline session={session} />
        </main>
      ) : (
        <p class="empty">{whyEmpty()}</p>
      )}
      <output key={message} class="toast">
        {message}
      </output>
    </>
  );
}

function whyEmpty(): string {
  const count = session.history.moments.length;
  if (session.status === 'loading') return `Reading the journal… ${count.toLocaleString('en')} steps`;
  if (count > 0) return 'No step matches these filters.';
  if (session.status === 'closed') return 'The inspector has stopped. Run "reins inspect" again.';
  return config.live ? 'Nothing is recorded yet. Steps appear here as an agent takes them.' : 'This file has no steps.';
}

const KEYS: Record<string, (shift: boolean) => void> = {
  arrowleft: (shift) => session.seek(session.position - (shift ? 10 : 1)),
  arrowright: (shift) => session.seek(session.position + (shift ? 10 : 1)),
  home: () => session.seek(0),
  end: () => session.toEnd(),
  ' ': () => session.togglePlay(),
  r: (shift) => session.jump('refusal', shift ? -1 : 1),
  i: (shift) => session.jump('interruption', shift ? -1 : 1),
  u: (shift) => session.jump('uncertain', shift ? -1 : 1),
};

addEventListener('keydown', (event) => {
  const act = KEYS[event.key.toLowerCase()];
  const ownsKey = `select, dialog *, [type=datetime-local]${event.key === ' ' ? ', button, summary' : ''}`;
  if (!act || event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).matches?.(ownsKey)) return;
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
