import { addAbortListener } from 'node:events';
import { watchSilence } from '../../common/silence.ts';
import { WAITING_FOR_PERSON } from '../../protocol/relay-link.ts';
import { runTool } from '../../tools/run-tool.ts';
import { type Remote, serveClient } from '../client-session.ts';
import type { Parts } from '../parts.ts';
import type { Channel, Session } from '../session.ts';
import { RemoteWorkspace } from './remote-workspace.ts';
import { relayedHandlers } from './restrictions.ts';

/** Serves a client that has come through `reins relay`. Its machine is trusted less than the person's own. */
export function serveRelayed(parts: Parts, channel: Channel, hangUp: () => void): Session {
  const { system, scopes, policy } = parts;
  const remote: Remote = {
    restrict: (handlers) => relayedHandlers(handlers, policy),
    run(request, peer, call) {
      const { scope, signal, progress } = request;
      const refuseIfStopped = (): void => scopes.refuseIfStopped(scope.address);
      // A shell's tabs outlast each of its links, but not one that drops in the middle of a call.
      const dropped = addAbortListener(peer.closed, () =>
        system.send(scope.address, { type: 'client.disconnected' }, 'host'),
      );
      return runTool(parts, {
        ...request,
        workspace: new RemoteWorkspace({ peer, call, home: policy.home, signal, refuseIfStopped }),
        // The far side is not shown the question, which may name the person's tabs, and so cannot answer it.
        async askClient() {
          progress(WAITING_FOR_PERSON);
          return 'unreachable';
        },
      }).finally(() => dropped[Symbol.dispose]());
    },
  };
  const session = serveClient(parts, channel, remote);
  // A network can fail without closing anything. Every client sends a sign of life unasked, so none is requested.
  const silence = watchSilence({ probe: async () => null, onSilent: hangUp });
  return {
    receive(message) {
      silence.heard();
      session.receive(message);
    },
    closed() {
      silence.stop();
      session.closed();
    },
  };
}
