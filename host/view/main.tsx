import { type JSX, render } from 'preact';
import { dropSecondClicks, holdChangedControls } from '../../runtime/common/press-guard.ts';
import { StatusBar, Toolbar } from './bars.tsx';
import { Card } from './cards.tsx';
import { Link } from './link.ts';
import { Stage } from './stage.tsx';
import { language, words } from './view-text.ts';

const link = new Link();

function LiveView(): JSX.Element {
  const request = link.state?.shown?.request;
  return (
    <>
      <Toolbar link={link} />
      <main>
        <Stage link={link} />
        <Card link={link} />
      </main>
      {request && !link.lost && (
        <aside>
          <strong>{words.request}</strong> {request}
        </aside>
      )}
      <StatusBar link={link} />
    </>
  );
}

document.documentElement.lang = language;
document.title = words.title;
// A page that frames the view says which theme it has.
document.documentElement.style.colorScheme = new URLSearchParams(location.search).get('theme') ?? '';
const draw = (): void => render(<LiveView />, document.body);
// Not at once, since a change may come while the page is being drawn.
link.onChange = () => queueMicrotask(draw);
draw();
const GUARDED = 'footer button, .card button';
dropSecondClicks(`${GUARDED}, nav .close, .card option`);
holdChangedControls(document.body, GUARDED);
