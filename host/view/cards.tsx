// What lies over the picture: Reins' questions, and those of the browser's own windows that are in no picture.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { answerLabel, inLanguage, SHARED_TEXT } from '../../runtime/common/languages.ts';
import { MAX_VIEW_FILE_BYTES, type PageControls, type Picker, type ViewInput } from '../../runtime/common/view-data.ts';
import { focusPage } from './focus.ts';
import type { Asked, Link } from './link.ts';
import { language, words } from './view-text.ts';

const LIST_ROWS = 10;

interface PageCardProps {
  link: Link;
  tab: string;
}

function QuestionCard({ question, label, answer }: Asked): JSX.Element {
  const answers = ['no', ...question.offers.toReversed()] as const;
  return (
    <section class="card question" role="alertdialog" aria-label={label} aria-live="assertive">
      <h2>Reins · {label}</h2>
      <p>{inLanguage(language, question.text)}</p>
      {question.offers.includes('always') && question.kind !== 'saving' && (
        <p>{inLanguage(language, SHARED_TEXT).alwaysMeans}</p>
      )}
      <div class="choices">
        {answers.map((choice) => (
          <button type="button" key={choice} class={choice} onClick={() => answer(choice)}>
            {answerLabel(language, choice, question.aboutSecret)}
          </button>
        ))}
      </div>
    </section>
  );
}

/** Takes the keyboard from the page, as the browser's own window would, and gives it back. */
function PageCard(props: { title: string; onEscape(): void; children: ComponentChildren }): JSX.Element {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!document.activeElement?.matches('.picture textarea')) return undefined;
    (card.current?.querySelector<HTMLElement>('input, select') ?? card.current)?.focus();
    return focusPage;
  }, []);
  return (
    <section
      class="card"
      role="alertdialog"
      aria-label={props.title}
      tabIndex={-1}
      ref={card}
      onKeyDown={({ key }) => key === 'Escape' && props.onEscape()}
    >
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

function Choices({ onCancel, onOk }: { onCancel?(): void; onOk?(): void }): JSX.Element {
  return (
    <div class="choices">
      {onCancel && (
        <button type="button" onClick={onCancel}>
          {words.cancel}
        </button>
      )}
      {onOk && (
        <button type="button" class="once" onClick={onOk}>
          {words.ok}
        </button>
      )}
    </div>
  );
}

/** A page's alert, confirm or prompt. */
function DialogCard({ link, tab, dialog }: PageCardProps & { dialog: NonNullable<PageControls['dialog']> }) {
  const field = useRef<HTMLInputElement>(null);
  const answer = (accept: boolean) => () =>
    link.request('input', { tab, input: { kind: 'dialog', accept, text: field.current?.value ?? '' } });
  return (
    <PageCard title={words.pageSays} onEscape={answer(false)}>
      <p>{dialog.type === 'beforeunload' ? words.leave : dialog.message}</p>
      {dialog.type === 'prompt' && (
        <input ref={field} aria-label={dialog.message || words.pageSays} defaultValue={dialog.defaultPrompt} />
      )}
      <Choices onCancel={dialog.type === 'alert' ? undefined : answer(false)} onOk={answer(true)} />
    </PageCard>
  );
}

function ListCard({ link, tab, picker }: PageCardProps & { picker: Extract<Picker, { kind: 'list' }> }): JSX.Element {
  const list = useRef<HTMLSelectElement>(null);
  const dismiss = (): void => link.request('input', { tab, input: { kind: 'dismiss' } });
  useLayoutEffect(() => {
    if (list.current) list.current.selectedIndex = picker.options.findIndex(({ index }) => index === picker.selected);
  }, []);

  function choose(): void {
    const option = picker.options[list.current?.selectedIndex ?? -1];
    if (option) link.request('input', { tab, input: { kind: 'option', index: option.index, label: option.label } });
  }

  return (
    <PageCard title={words.chooseOption} onEscape={dismiss}>
      <select
        ref={list}
        aria-label={words.chooseOption}
        size={Math.max(2, Math.min(picker.options.length, LIST_ROWS))}
        onClick={({ target }) => (target as Element).matches('option:enabled') && choose()}
        onKeyDown={({ key }) => key === 'Enter' && choose()}
      >
        {picker.options.map(({ index, label, group, disabled }) => (
          <option key={index} disabled={disabled}>
            {group ? `${group} › ${label}` : label}
          </option>
        ))}
      </select>
      <Choices onCancel={dismiss} onOk={choose} />
    </PageCard>
  );
}

async function contentsOf(file: File): Promise<Extract<ViewInput, { kind: 'files' }>['files'][number]> {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(file));
  const { name, type, lastModified } = file;
  return { name, type, lastModified, base64: String(reader.result).split('base64,')[1] ?? '' };
}

function FilesCard({ link, tab, picker }: PageCardProps & { picker: Extract<Picker, { kind: 'files' }> }): JSX.Element {
  const dismiss = (): void => link.request('input', { tab, input: { kind: 'dismiss' } });

  function send(chosen: File[]): void {
    if (chosen.reduce((bytes, { size }) => bytes + size, 0) > MAX_VIEW_FILE_BYTES)
      link.update({ fault: words.filesTooLarge(MAX_VIEW_FILE_BYTES / 2 ** 20) });
    else if (chosen.length > 0)
      Promise.all(chosen.map(contentsOf)).then(
        (files) => link.request('input', { tab, input: { kind: 'files', files } }),
        () => link.update({ fault: words.filesUnreadable }),
      );
  }

  return (
    <PageCard title={words.chooseFile} onEscape={dismiss}>
      <input
        type="file"
        aria-label={words.chooseFile}
        multiple={picker.multiple}
        accept={picker.accept}
        onChange={({ currentTarget }) => send([...(currentTarget.files ?? [])])}
      />
      <Choices onCancel={dismiss} />
    </PageCard>
  );
}

/** One card at a time, and Reins' own question first. */
export function Card({ link }: { link: Link }): JSX.Element | null {
  const [asked] = link.questions;
  // Its `answer` is a question's key, so that the next one gets new buttons even if it reads the same.
  if (asked) return <QuestionCard key={asked.answer} {...asked} />;
  const shown = link.state?.shown;
  if (!shown || link.lost) return null;
  const { dialog, picker } = shown.surround;
  const page = { link, tab: shown.tab };
  if (dialog) return <DialogCard key={dialog.message} {...page} dialog={dialog} />;
  if (picker?.kind === 'list') return <ListCard {...page} picker={picker} />;
  return picker && <FilesCard {...page} picker={picker} />;
}
