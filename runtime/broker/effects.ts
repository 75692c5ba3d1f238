// The one interpreter of effects. A chart returns an effect as data; this table says what performs it.
import type { EffectParams } from '../../machines/effects.ts';
import type { Address, Performers, Snapshot } from '../actors/actor-system.ts';
import { removeDiagnostics } from '../tools/devtools/folder.ts';
import type { Parts } from './parts.ts';

export function performersFor(parts: Parts): Performers {
  const { scopes, policy, questions, browsers, managed, providers, runs } = parts;
  const { leases, claims, actions } = parts.tabs;

  function endCaptures(scope: string, { forget }: EffectParams['endCaptures']): void {
    for (const { peer } of browsers.connections) peer.notify('capture.revoke', { scope, forget });
  }

  return {
    // A scope's.
    refuseClaim: ({ lease, cause }) => claims.refuse(lease, cause),
    async closeTabs({ tabs }, { actor }, { context }) {
      browsers.closeTabs(tabs, context.yielded);
      for (const tab of await browsers.leftOpen(tabs))
        parts.system.send(actor as Address<'scope'>, { type: 'tab.leftOpen', tab }, 'runtime');
    },
    // Nothing to do: `browser_capture` reads this answer from the step that it caused.
    serveCapture: () => {},
    endCaptures: (params, { actor }) => endCaptures(actor, params),
    saveStop: (_, { actor }, snapshot) => scopes.saveStop(actor, snapshot as Snapshot<'scope'>),
    forgetScope(_, { actor }) {
      scopes.forget(actor);
      return removeDiagnostics(policy.home, actor);
    },

    // A lease's.
    seekConsent: ({ resuming }, { actor }) => claims.seekConsent(actor, resuming),
    attach: (_, { actor }) => claims.attach(actor),
    renew(_, { actor, from, event }) {
      const lease = leases.get(actor);
      lease?.renew(from === 'held');
      if (event.type === 'tab.attached')
        lease?.connection.peer.notify('network.watch', { lease: actor, notesMedia: policy.watchesMedia });
    },
    yield(_, { actor, to }) {
      leases.get(actor)?.yield(to === 'handedOff');
      providers.takeBack(actor);
    },
    suspend: (_, { actor }) => providers.takeBack(actor),
    resume: (_, { actor }) => leases.get(actor)?.resume(),
    detach({ cause }, { actor }) {
      leases.detach(actor, cause);
      providers.takeBack(actor);
    },

    // An action's.
    seekApproval({ risk }, { actor }, { context }) {
      providers.makeWayFor(context.lease, context.kind);
      return actions.get(actor)?.seekApproval(risk !== null);
    },
    prepare: (_, { actor }) => actions.get(actor)?.prepare(),
    dispatch: (_, { actor }) => actions.get(actor)?.dispatch(),
    abort: (_, { actor }) => actions.get(actor)?.abort(),

    // A question's.
    askClient: (_, { actor }) => questions.askClient(actor as Address<'question'>),
    askInBrowser: (_, { actor }) => questions.askInBrowser(actor as Address<'question'>),

    // A run's.
    takeStep: ({ index }, { actor }) => runs.get(actor)?.takeStep(index),

    // The managed browser's.
    launch: ({ window }) => managed.launch(window),
    freeze: () => managed.freeze(),
    thaw: () => managed.thaw(),
    quit: () => managed.quit(),
  };
}
