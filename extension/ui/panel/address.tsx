import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseAddress } from '../../../runtime/common/origin.ts';
import { words } from './panel-text.ts';

const KEY = 'panelAddress';

export async function savedAddress(): Promise<string> {
  const { [KEY]: address } = await chrome.storage.local.get(KEY);
  return typeof address === 'string' ? address : '';
}

/** The address as it is kept, or `undefined` if the text is none. Empty means the DSH that is connected. */
function addressIn(text: string): string | undefined {
  if (!text.trim()) return '';
  try {
    const { protocol, username, href } = parseAddress(text.normalize('NFKC'));
    return /^https?:$/.test(protocol) && !username ? href : undefined;
  } catch {
    return undefined;
  }
}

export function AddressForm(props: { saved: string; automatic: string; onSaved(address: string): void }): VNode {
  const [text, setText] = useState(props.saved);
  const [wrong, setWrong] = useState(false);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    const address = addressIn(text);
    setWrong(address === undefined);
    if (address === undefined) return;
    await chrome.storage.local.set({ [KEY]: address });
    props.onSaved(address);
  }

  return (
    <form onSubmit={save}>
      <label for="address">{words.address}</label>
      <input
        id="address"
        value={text}
        placeholder={props.automatic}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <button type="submit">{words.save}</button>
      {wrong && <p role="alert">{words.badAddress}</p>}
    </form>
  );
}
