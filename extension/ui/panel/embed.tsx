import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { words } from './panel-text.ts';

const RETRY_MS = 1500;

type Reach = 'framed' | 'refused' | 'unreachable';

/** A frame does not say why it stayed blank, so the page is asked first. A login counts as a refusal. */
async function reach(address: string): Promise<Reach> {
  const response = await fetch(address, { credentials: 'omit', cache: 'no-store' }).catch(() => undefined);
  if (!response) return 'unreachable';
  const { headers, status } = response;
  const ancestors = /frame-ancestors([^;,]*)/i.exec(headers.get('content-security-policy') ?? '')?.[1];
  const barred = ancestors === undefined ? headers.has('x-frame-options') : !ancestors.includes(location.origin);
  if (barred || status === 401 || status === 403) return 'refused';
  return response.ok ? 'framed' : 'unreachable';
}

export function Embed({ address }: { address: string }): VNode | null {
  const [reached, setReached] = useState<Reach>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let current = true;
    const probe = async (): Promise<void> => {
      const result = await reach(address);
      if (!current) return;
      setReached(result);
      if (result === 'unreachable') timer = setTimeout(probe, RETRY_MS);
    };
    void probe();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [address]);

  if (!reached) return null;
  if (reached === 'framed') return <iframe src={address} title="DSH" allow="clipboard-write" />;
  return (
    <main>
      <p>{words[reached](new URL(address).origin)}</p>
      {reached === 'refused' && (
        <a class="primary" href={address} target="_blank" rel="noreferrer">
          {words.openInTab}
        </a>
      )}
    </main>
  );
}
