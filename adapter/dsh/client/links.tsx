/** @jsxImportSource react */
import type { ReactNode } from 'react';
import type { CardState } from '../web-link.ts';
import type { Words } from './dsh-text.ts';

function Link(props: { name: string; health: 'good' | 'bad' | 'off'; children: ReactNode }): ReactNode {
  return (
    <div className="reins-link" data-health={props.health}>
      <dt>{props.name}</dt>
      <dd>{props.children}</dd>
    </div>
  );
}

/** Each link of the chain, with the fix for the first that is broken. */
export function Links({ state, words }: { state: CardState; words: Words }): ReactNode {
  const { broker, version, switches } = state;
  const command = (name: string): ReactNode => <code>{`${state.command} ${name}`}</code>;
  if ('error' in broker) {
    return (
      <dl className="reins-links">
        <Link name={words.broker} health="bad">
          {words.notRunning}
          <p>{broker.error}</p>
          <p>
            {words.fixBroker} {command('doctor')}
          </p>
        </Link>
        <Link name={words.browser} health="off">
          {words.notConnected}
        </Link>
        <Link name={words.transport} health="off">
          {words.notConnected}
        </Link>
        <Link name={words.version} health="off">
          {version}
        </Link>
      </dl>
    );
  }
  const connected = broker.browsers.length > 0;
  const absent = switches.bridge ? words.notConnected : words.switchedOff;
  const matched = broker.version === version && !broker.rejected.length;
  return (
    <>
      <dl className="reins-links">
        <Link name={words.broker} health="good">
          {words.running[broker.accessMode]}
        </Link>
        <Link name={words.browser} health={connected ? 'good' : switches.bridge ? 'bad' : 'off'}>
          {connected
            ? broker.browsers.map(({ name, profile }) => (profile ? `${profile} (${name})` : name)).join(', ')
            : absent}
        </Link>
        <Link name={words.transport} health={connected ? 'good' : 'off'}>
          {connected ? words.nativeMessaging : absent}
        </Link>
        <Link name={words.version} health={matched ? 'good' : 'bad'}>
          {words.versions(version, broker.version)}
          {broker.version !== version && <p>{words.fixVersions}</p>}
          {broker.rejected.map((reason) => (
            <p key={reason}>{reason}</p>
          ))}
        </Link>
      </dl>
      {!connected && switches.bridge && !broker.rejected.length && (
        <div className="reins-note">
          <strong>{words.setUp}</strong>
          <ol>
            <li>
              {words.setUpRun} {command('setup')}
            </li>
            <li>{words.setUpLoad}</li>
            <li>{words.setUpWait}</li>
          </ol>
          {words.setUpDoctor} {command('doctor')}
        </div>
      )}
    </>
  );
}
