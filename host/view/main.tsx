import { type JSX, render } from 'preact';
import { useRef } from 'preact/hooks';
import { inLanguage, SHARED_TEXT } from '../../runtime/common/languages.ts';
import { dropSecondClicks, holdChangedControls } from '../../runtime/common/press-guard.ts';
import type { PageControls } from '../../runtime/common/view-data.ts';
import { StatusBar, Toolbar } from './bars.tsx';
import { type Asked, Link } from './link.ts';
import { Stage } from './stage.tsx';
import { language, words } from './view-text.ts';

const link = new Link();

function QuestionCard({ question, label, answer }: Asked): JSX.Element {
  const answers = ['no', ...question.offers.toReversed()] as const;
  return (
    <section class="card question" role="alertdialog" aria-label={label}>
      <h2>Reins · {label}</h2>
      <p>{inLanguage(language, question.text)}</p>
      {question.offers.includes('always') && <p>{inLanguage(language, SHARED_TEXT).alwaysMeans}</p>}
      <div class="choices">
        {answers.map((choice) => (
          <button type="button" key={choice} class={choice} onClick={() => answer(choice)}>
            {words.answers[choice]}
          </button>
        ))}
      </div>
    </section>
  );
}

/** A page's alert, confirm or prompt, which is in no picture. */
function DialogCard({ tab, dialog }: { tab: string; dialog: NonNullable<PageControls['dialog']> }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const answer = (accept: boolean) => () =>
    link.request('input', { tab, input: { kind: 'dialog', accept, text: field.current?.value ?? '' } });
  return (
    <section class="card" role="alertdialog" aria-label={words.pageSays}>
      <h2>{words.pageSays}</h2>
      <p>{dialog.type === 'beforeunload' ? words.leave : dialog.message}</p>
      {dialog.type === 'prompt' && (
        <input ref={field} aria-label={dialog.message} defaultValue={dialog.defaultPrompt} />
      )}
      <div class="choices">
        {dialog.type !== 'alert' && (
          <button type="button" onClick={answer(false)}>
            {words.cancel}
          </button>
        )}
        <button type="button" class="once" onClick={answer(true)}>
          {words.ok}
        </button>
      </div>
    </section>
  );
}

function LiveView(): JSX.Element {
  const [asked] = link.questions;
  // Its `answer` is a question's key, so that the next one gets new buttons even if it reads the same.
  const shown = link.state?.shown;
  return (
    <>
      <Toolbar link={link} />
      <main>
        <Stage link={link} />
        {asked && <QuestionCard key={asked.answer} {...asked} />}
        {!asked && shown?.surround.dialog && (
          <DialogCard key={shown.surround.dialog.message} tab={shown.tab} dialog={shown.surround.dialog} />
        )}
      </main>
      {shown?.request && !link.lost && (
        <aside>
          <strong>{words.request}</strong> {shown.request}
        </aside>
      )}
      <StatusBar link={link} />
    </>
  );
}

document.documentElement.lang = language;
// A page that frames the view says which theme it has.
document.documentElement.style.colorScheme = new URLSearchParams(location.search).get('theme') ?? '';
link.onChange = () => render(<LiveView />, document.body);
link.onChange();
const GUARDED = 'footer button, .card button';
dropSecondClicks(GUARDED);
holdChangedControls(document.body, GUARDED);
