import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openPopup } from '../e2e/person.ts';
import { useStack } from '../harness/index.ts';
import { ORDER_STEPS, serveOrderForm } from '../pages/order-form.ts';
import { install, startClient } from './client.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';

const CLIENTS = [codex, gemini, opencode];

beforeAll(() => Promise.all(CLIENTS.map(install)));
const stack = useStack({ broker: [], agent: false });

test.each(CLIENTS)(
  '$title, registered by setup, orders through the three-page form for two questions',
  async (client) => {
    const journaled = (await stack.journal()).length;
    const page = await stack.open(serveOrderForm(stack.site));
    const popup = await openPopup(stack);
    const agent = await startClient(client, stack);

    const claiming = agent.call('browser_tabs', { action: 'claim', url: page.url() });
    await popup.press('Allow this site for this conversation');
    expect(await claiming).toContain('Newsletter');
    const [contact, address, review] = ORDER_STEPS;
    expect(await agent.call('browser_act', { steps: contact })).toContain('Street');
    expect(await agent.call('browser_act', { steps: address })).toContain('Gift wrap');
    const ordering = agent.call('browser_act', { steps: review });
    await expect.poll(popup.text).toContain('looks like paying');
    expect(await page.title()).toBe('Review');
    await popup.press('Allow');
    expect(await ordering).toContain('verified click');
    expect(await page.title()).toBe('Thanks');

    // The model also gets pictures and refusals, and the client's folder is the workspace.
    await agent.call('browser_screenshot', {});
    expect(agent.lastRequest()).toContain('iVBORw0KGgo');
    await page.evaluate('document.body.innerHTML = "<input type=file>"');
    const upload = { steps: [{ action: 'upload', target: 'css=input', value: 'note.txt' }] };
    expect(await agent.call('browser_act', upload)).toContain('refused NOT_FOUND');
    writeFileSync(join(agent.workspace, 'note.txt'), 'Thank you');
    await agent.call('browser_act', upload);
    expect(await page.$eval('input', (input) => input.files[0].text())).toBe('Thank you');

    expect(await agent.finish()).toBe(0);
    await expect.poll(async () => (await stack.status()).leases).toEqual([]);
    const questions = (await stack.journal()).slice(journaled).filter(({ event }) => event.type === 'person.answered');
    console.log(`${client.title}: ${questions.length} questions`);
    expect(questions.map(({ event }) => event.answer)).toEqual(['conversation', 'once']);
    await popup.page.close();
  },
);
