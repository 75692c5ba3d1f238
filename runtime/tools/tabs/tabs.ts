import { refusalFor } from '../../actors/refusals.ts';
import { Refusal } from '../../common/refusal.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import type { Call } from '../shared/call.ts';
import type { Reply } from '../shared/reply.ts';
import { claimTab, openTab } from './take-tab.ts';

type Arguments = ArgumentsOf<'browser_tabs'>;

const closesWithTurn = ({ system, scope }: Call, tab: string): boolean =>
  system.get(scope.address)?.context.opened.includes(tab) ?? false;

const outlastsTurn = ({ browsers, scope }: Call, tab: string): boolean =>
  browsers.ofTab(tab).keepsTab(scope.address, tab);

async function release(call: Call, args: Arguments): Promise<string[]> {
  const named = args.tab || call.scope.lastTab ? call.tabId(args.tab) : '';
  // Taking it again only to let go would wake its browser.
  if (outlastsTurn(call, named) && !call.tabs.leases.onTab(named)) return [`Released ${named}.`];
  const lease = await call.leaseOn(args.tab);
  call.system.send(lease.address, { type: 'agent.released' }, 'adapter');
  if (!lease.hasEnded) return [`The person has ${lease.tab}; it stays theirs until they give it back.`];
  const fate = closesWithTurn(call, lease.tab) ? ' It closes when the turn ends, unless you keep it.' : '';
  return [`Released ${lease.tab}.${fate}`];
}

async function keep(call: Call, args: Arguments): Promise<string[]> {
  const tab = call.tabId(args.tab);
  if (outlastsTurn(call, tab))
    return [`Keeping ${tab}: a tab in your own browser stays open as long as this conversation.`];
  if (!closesWithTurn(call, tab)) await call.leaseOn(tab);
  call.system.send(call.scope.address, { type: 'tab.kept', tab }, 'adapter');
  return [`Keeping ${tab}: it stays open after the turn.`];
}

async function close(call: Call, args: Arguments): Promise<string[]> {
  const { system, scope, browsers } = call;
  const { leases } = call.tabs;
  const tab = call.tabId(args.tab);
  call.refuseIfStopped();
  if (outlastsTurn(call, tab) && system.get(scope.address)?.context.yielded.includes(tab))
    throw refusalFor('interrupted', tab);
  if (!closesWithTurn(call, tab) && !outlastsTurn(call, tab)) {
    (await call.leaseOn(tab)).requireHeld();
    throw new Refusal(
      'TAB_OWNED',
      `${tab} is the person's, or was kept for them, so it is never closed. Release it instead.`,
    );
  }
  const lease = leases.onTab(tab);
  if (lease) system.send(lease.address, { type: 'agent.released' }, 'adapter');
  system.send(scope.address, { type: 'tab.closeRequested', tab }, 'adapter');
  await browsers.tabsClosed;
  if (scope.lastTab === tab) scope.lastTab = leases.all.findLast((other) => other.scope === scope)?.tab;
  return [`Closed ${tab}.`];
}

async function endTurn({ system, scope, browsers }: Call): Promise<string[]> {
  const closing = system.get(scope.address)?.context.opened ?? [];
  system.send(scope.address, { type: 'turn.ended' }, 'adapter');
  await browsers.tabsClosed;
  return [`Turn ended: your tabs are released${closing.length > 0 ? `, and ${closing.join(', ')} closed` : ''}.`];
}

const ACTIONS: Record<Arguments['action'], (call: Call, args: Arguments) => Promise<Reply['lines']>> = {
  list: ({ browsers, access }, { browser }) => browsers.listTabs(access, browser),
  open: openTab,
  claim: claimTab,
  release,
  keep,
  close,
  end_turn: endTurn,
};

export async function run(call: Call, args: Arguments): Promise<Reply> {
  return { lines: await ACTIONS[args.action](call, args) };
}
