// Everything that the person sees or presses starts here.

import { captures } from '../dev/captures.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { agentTabs } from './agent-tabs.ts';
import { changed, onChange } from './changes.ts';
import { isWidened } from './chosen-mode.ts';
import { keepNotices } from './notices.ts';
import { forgetOverview, told } from './overview.ts';
import { servePopups } from './popup.ts';
import { openQuestions } from './questions.ts';
import { endSharesInTime } from './shares.ts';
import { keepUnleasedNotices } from './unleased-notices.ts';

const COLOURS = { agent: '#3b55e6', person: '#f0b849', stopped: '#c62f3e' };

let shown: string | undefined;

/** What most needs the person comes first. */
function badge(): [text: string, color: string] {
  if (isWidened() || openQuestions().length > 0) return ['?', COLOURS.person];
  if (leases.all.some(({ state }) => state === 'yielded')) return ['!', COLOURS.person];
  if (leases.all.length > 0) return [String(leases.all.length), COLOURS.agent];
  if (captures.running.length > 0) return ['REC', COLOURS.stopped];
  return [told.overview?.pauses.some(({ why }) => why === 'stopped') ? '■' : '', COLOURS.stopped];
}

function drawBadge(): void {
  const [text, color] = badge();
  if (text === shown) return;
  shown = text;
  void chrome.action.setBadgeBackgroundColor({ color });
  void chrome.action.setBadgeText({ text });
}

export function servePerson(): void {
  keepNotices();
  keepUnleasedNotices();
  servePopups();
  endSharesInTime();
  agentTabs.listen();
  onChange(drawBadge);
  link.opened.on(changed);
  link.closed.on(forgetOverview);
  chrome.commands.onCommand.addListener((command) => command === 'stop' && leases.stopEveryone('shortcut'));
}
