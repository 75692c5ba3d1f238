import * as z from 'zod';

/** Why a lease ended, or why it stopped the action that it was running. */
export const Cause = z.enum([
  'released',
  'turn_ended',
  'interrupted',
  'handed_off',
  'blocked',
  'busy',
  'stopped',
  'hidden',
  'expired',
  'cancelled',
  'owned',
  'not_allowed',
  'reassigned',
  'scope_ended',
  'client_lost',
  'browser_lost',
  'tab_lost',
  'attach_failed',
  'broker_restarted',
]);
export type Cause = z.infer<typeof Cause>;

/**
 * Who said yes: the `person` just now, their settings (`policy`), or their earlier yes to this `batch`, to the `lease`
 * whose page opened this tab, to the whole site or lease (`grant`), or to the `routine` that is running.
 */
export const Approver = z.enum(['person', 'policy', 'lease', 'batch', 'grant', 'routine']);
export type Approver = z.infer<typeof Approver>;

/** `grant` is the address of the grant that holds the person's yes, or of the routine's run. */
export const Approval = z.object({ by: Approver, grant: z.string().optional() });
export type Approval = z.infer<typeof Approval>;

export type Message = { type: string } & Record<string, unknown>;

/** All that a chart can ask for, by name. The actor system does the first five; the runtime performs the rest. */
export interface EffectParams {
  tell: { to: string[]; event: Message };
  spawn: { actor: string; input: Record<string, unknown> };
  startTimer: { id: string; delay: number; event: Message };
  cancelTimer: { id: string };
  /** This record must be on the disk before anything follows it. */
  sync: undefined;

  refuseClaim: { lease: string; cause: Cause };
  closeTabs: { tabs: string[] };
  serveCapture: undefined;
  endCaptures: { forget: boolean };
  saveStop: undefined;
  forgetScope: undefined;

  seekConsent: { resuming: boolean };
  attach: undefined;
  renew: undefined;
  yield: undefined;
  suspend: undefined;
  resume: undefined;
  detach: { cause: Cause };

  seekApproval: { risk: string | null };
  prepare: undefined;
  dispatch: undefined;
  abort: undefined;

  askClient: undefined;
  askInBrowser: undefined;

  takeStep: { index: number };

  launch: { window: boolean };
  freeze: undefined;
  thaw: undefined;
  quit: undefined;
}

export type Effect = { [Type in keyof EffectParams]: { type: Type; params: EffectParams[Type] } }[keyof EffectParams];

/** Declares an effect to XState. It has no body, because a chart returns effects as data and never runs them. */
export const effect =
  <Type extends keyof EffectParams>() =>
  (_: unknown, _params: EffectParams[Type]): void => {};
