import { expect, test } from 'vitest';
import { leaseOn, noticeIn, openPopup } from '../e2e/person.ts';
import { faultsInEachLook, tabTo } from '../harness/accessibility.ts';
import { outcomesOf, useStack } from '../harness/index.ts';
import { startWeb } from './dsh.ts';
import { openDsh, show, textOf } from './page.ts';

const stack = useStack();
const PAD = '<title>Pad</title><h1 onclick="this.textContent++">0</h1><p>Margin</p>';
const click = { action: 'click', target: 'css=h1' };

test('the header says who has the tab, and stops and resumes by keyboard; the conversation goes by its title', async () => {
  const dsh = await startWeb(stack, { config: { approvalMode: 'personal' } });
  const chat = await dsh.converse('Renew my passport');
  const ui = await openDsh(stack.browser, dsh);
  const page = await stack.open(PAD, { background: true });
  const popup = await openPopup(stack);
  const header = () => textOf(ui, '.reins-held');
  const claim = (turn) => turn.call('browser_tabs', { action: 'claim', url: page.url() });

  async function enter(name) {
    await expect.poll(header).toContain(name);
    await ui.focus('.reins-held button');
    await tabTo(ui, name, 1);
    await ui.keyboard.press('Enter');
  }

  async function takeOver(tab) {
    await page.bringToFront();
    await stack.person.click(page, 'p');
    await expect.poll(() => leaseOn(stack, tab)).toBe('interrupted');
    await ui.bringToFront();
    await expect.poll(header).toContain('You have Pad');
  }

  await show(ui, chat);
  const turn = await chat.say('Use the pad');
  const [tab] = /^t\d+/.exec(await claim(turn));
  await expect.poll(popup.text).toContain('DSH “Renew my passport”');
  await takeOver(tab);
  expect(await faultsInEachLook(ui, 'header-taken', '.reins-held')).toEqual([]);
  await ui.setViewport({ width: 480, height: 800 });
  await enter('Resume');
  await expect.poll(header).toContain('Using Pad');
  expect(outcomesOf(await turn.act(click))).toEqual(['verified']);

  await enter('Stop');
  await expect.poll(header).toContain('Browser use is stopped');
  expect(await turn.act(click)).toMatch(/^refused REVOKED.*pressed Stop/);
  expect(await faultsInEachLook(ui, 'header-stopped', '.reins-held')).toEqual([]);
  await page.bringToFront();
  await expect.poll(() => noticeIn(page)).toContain('You stopped DSH “Renew my passport”');
  await ui.bringToFront();
  await enter('Allow again');
  await expect.poll(header).toBe('');
  expect(await claim(turn)).toContain('"Pad"');

  await takeOver(tab);
  await turn.end();
  await enter('Resume');
  await expect.poll(header).toContain('goes on with your next message');
  const next = await chat.say('Go on');
  await expect.poll(header).toBe('');
  expect(await claim(next)).toContain('"Pad"');
  await next.end();
  expect(JSON.stringify(await stack.journal())).not.toContain('passport');
});
