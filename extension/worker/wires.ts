// The two ways to the broker. Either carries the same frames.

import { logFailure } from '../../runtime/common/log.ts';
import { DIRECT_FILE, DirectTicket } from '../../runtime/protocol/direct-link.ts';
import { HostNotice } from '../../runtime/protocol/host-link.ts';
import { NATIVE_HOST_NAME } from '../../runtime/protocol/version.ts';

const PROOF_MS = 5000;

export interface Listener {
  /** The native host has started. */
  hosted(hello: Extract<HostNotice, { host: 'hello' }>): void;
  connected(wire: Wire): void;
  received(frame: unknown): void;
  disconnected(): void;
}

export interface Wire {
  write(frame: object): void;
  /** Gives up on the other end. */
  cut(): void;
}

/** Starts the native host. Ends when it has gone, with Chrome's word for why if it never started. */
export function overHost(listener: Listener): Promise<string | undefined> {
  const { promise: ended, resolve: end } = Promise.withResolvers<string | undefined>();
  const port = chrome.runtime.connectNative(NATIVE_HOST_NAME);
  const cut = (): void => {
    port.disconnect();
    end(undefined);
  };
  let started = false;
  let parts = '';
  port.onMessage.addListener((message: object) => {
    if (!('host' in message)) return listener.received(message);
    const notice = HostNotice.parse(message);
    if (notice.host === 'hello') {
      started = true;
      listener.hosted(notice);
    } else if (notice.host === 'part') {
      const whole = parts + notice.text;
      parts = notice.last ? '' : whole;
      if (notice.last) listener.received(JSON.parse(whole));
    } else if (notice.host === 'connected') listener.connected({ write: (frame) => port.postMessage(frame), cut });
    else listener.disconnected();
  });
  port.onDisconnect.addListener(() => {
    const why = chrome.runtime.lastError?.message ?? 'It ended.';
    end(started ? undefined : why);
  });
  return ended;
}

/** Only a broker in direct mode leaves one. */
export function directTicket(): Promise<DirectTicket | undefined> {
  const read = async (response: Response): Promise<DirectTicket> => DirectTicket.parse(await response.json());
  // Fetching a file that the extension does not have rejects, and that is the usual case.
  const noTicket = (): undefined => undefined;
  return fetch(DIRECT_FILE).then(read, noTicket).catch(logFailure('read the ticket for direct mode'));
}

/** Ends when the socket has closed. */
export function overSocket({ port, token, proof }: DirectTicket, listener: Listener): Promise<unknown> {
  const { promise: ended, resolve: end } = Promise.withResolvers<unknown>();
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, token);
  const cut = (): void => {
    socket.onmessage = null;
    socket.close();
    end(undefined);
  };
  const impatience = setTimeout(cut, PROOF_MS);
  socket.onclose = end;
  socket.onmessage = ({ data }) => {
    clearTimeout(impatience);
    if (data !== proof) return cut();
    socket.onmessage = (message) => listener.received(JSON.parse(message.data));
    listener.connected({ write: (frame) => socket.send(JSON.stringify(frame)), cut });
  };
  return ended;
}
