/** @jsxImportSource react */
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import type { Supplied } from './frame.tsx';

/** Allows a site before any agent asks for it. */
export function AllowSite({ server, words }: Supplied): ReactNode {
  const id = useId();
  const [site, setSite] = useState('');
  const [outcome, setOutcome] = useState('');

  function allow(event: FormEvent): void {
    event.preventDefault();
    server('allowSite', { site }).then(
      (allowed) => {
        setSite('');
        setOutcome(words.siteAllowed(allowed));
      },
      (error: Error) => setOutcome(error.message),
    );
  }

  return (
    <form className="reins-field" onSubmit={allow}>
      <div>
        <label htmlFor={id}>{words.allowSite}</label>
        <p role="status">{outcome || words.allowSiteHint}</p>
      </div>
      <span className="reins-entry">
        <input
          id={id}
          name="site"
          value={site}
          placeholder="example.com"
          onChange={({ target }) => setSite(target.value)}
        />
        <button type="submit" disabled={!site.trim()}>
          {words.allow}
        </button>
      </span>
    </form>
  );
}
