/** @jsxImportSource react */
import { type ReactNode, useCallback, useState } from 'react';
import type { Endpoints } from '../web-link.ts';
import type { Words } from './dsh-text.ts';
import { type Supplied, usePolling } from './frame.tsx';
import { metaOf } from './row.tsx';
import type { SessionProps } from './services.ts';

const noSession: NonNullable<SessionProps['useSession']> = (select) => select({});

/** The tab that this conversation holds, with Stop. */
export function LeasedTab({ sessionId, useSession = noSession, server, words }: Supplied & SessionProps): ReactNode {
  const [held, setHeld] = useState<{ of: string; leases: ReturnType<Endpoints['held']> }>();
  const [fault, setFault] = useState<string>();
  const poll = useCallback(
    async (current: () => boolean) => {
      const leases = await server('held', { conversation: sessionId }).catch(() => []);
      if (current()) setHeld({ of: sessionId, leases });
    },
    [server, sessionId],
  );
  usePolling(poll, 700);

  const leases = held?.of === sessionId ? held.leases : [];
  const lease = leases.at(-1);
  const tab = useSession(({ nodes = [] }) => {
    const result = lease && nodes.findLast((node) => metaOf(node)?.tab?.id === lease.tab);
    return result && metaOf(result)?.tab;
  });
  if (!lease) return null;

  function stop(): void {
    setFault(undefined);
    server('stop', { conversation: sessionId }).then(
      () => setHeld(undefined),
      (error: Error) => setFault(error.message),
    );
  }

  const state = lease.state.split('.')[0] as keyof Words['leaseStates'];
  return (
    <div className="reins-held" data-state={state} role="status" title={fault ?? tab?.site}>
      <span>{fault ?? `${words.leaseStates[state] ?? state} ${tab?.title || tab?.site || lease.tab}`}</span>
      {leases.length > 1 && <small>+{leases.length - 1}</small>}
      <button type="button" onClick={stop}>
        {words.stop}
      </button>
    </div>
  );
}
