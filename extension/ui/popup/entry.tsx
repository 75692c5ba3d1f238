import { useState } from 'preact/hooks';

interface EntryProps {
  name: string;
  label: string;
  /** What the field starts with. Give the entry this as its key too, so that it starts again when this changes. */
  initial: string;
  placeholder: string;
  button: string;
  onEnter(text: string): void;
}

/** A line of text and the button that sends it. What was typed stays, so that a refused entry can be corrected. */
export function Entry({ name, label, initial, placeholder, button, onEnter }: EntryProps) {
  const [text, setText] = useState(initial);
  function submit(event: Event): void {
    event.preventDefault();
    onEnter(text);
  }
  return (
    <form class="entry" onSubmit={submit}>
      <input
        name={name}
        aria-label={label}
        value={text}
        placeholder={placeholder}
        spellcheck={false}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button type="submit">{button}</button>
    </form>
  );
}
