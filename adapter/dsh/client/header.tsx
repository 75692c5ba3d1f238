/** @jsxImportSource react */
import { type ReactNode, useCallback, useState } from 'react';
import type { Endpoints } from '../web-link.ts';
import type { Words } from './dsh-text.ts';
import { type Supplied, usePolling } from './frame.tsx';
import { metaOf } from './row.tsx';
import type { SessionProps } from './services.ts';

type Held = ReturnType<Endpoints['held']>;

const NOTHING: Held = { leases: [], pause: null };
const noSession: NonNullable<SessionProps['useSession']> = (select) => select({});

const isWithPerson = ({ state }: Held['leases'][number]): boolean => state === 'interrupted' || state === 'handedOff';

/** The tab that this conversation holds, or what it waits for, with Stop and the way to go on. */
export function LeasedTab({ sessionId, useSession = noSession, server, words }: Supplied & SessionProps): ReactNode {
  const [held, setHeld] = useState<Held & { of: string }>();
  /** It is shown only in the state in which it came. */
  const [fault, setFault] = useState<{ state: string; message: string }>();
  const poll = useCallback(
    async (current: () => boolean) => {
      const now = await server('held', { conversation: sessionId }).catch(() => NOTHING);
      if (current()) setHeld({ of: sessionId, ...now });
    },
    [server, sessionId],
  );
  usePolling(poll, 700);

  const { leases, pause } = held?.of === sessionId ? held : NOTHING;
  const lease = leases.findLast(isWithPerson) ?? leases.at(-1);
  const tab = useSession(({ nodes = [] }) => {
    const result = lease && nodes.findLast((node) => metaOf(node)?.tab?.id === lease.tab);
    return result && metaOf(result)?.tab;
  });
  const state = (lease?.state as keyof Words['leaseStates'] | undefined) ?? pause;
  if (!state) return null;

  const button = (order: 'stop' | 'resume', label: string): ReactNode => {
    const send = (): void => {
      setFault(undefined);
      server(order, { conversation: sessionId }).then(
        () => poll(() => true),
        ({ message }: Error) => setFault({ state, message }),
      );
    };
    return (
      <button type="button" data-order={order} onClick={send}>
        {label}
      </button>
    );
  };

  const isPause = state === 'stopped' || state === 'awaitsMessage';
  const status = isPause ? words.pauses[state] : `${words.leaseStates[state]} ${tab?.title || tab?.site || words.aTab}`;
  const text = fault?.state === state ? fault.message : status;
  return (
    <div className="reins-held" data-state={state} title={text}>
      <span role="status">{text}</span>
      {leases.length > 1 && <small>+{leases.length - 1}</small>}
      {state === 'stopped' && button('resume', words.allowAgain)}
      {state === 'interrupted' && button('resume', words.resume)}
      {state === 'handedOff' && button('resume', words.continue)}
      {lease && button('stop', words.stop)}
    </div>
  );
}
