import { expect, onTestFinished, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';

const stack = useSharedStack({ reuseTab: false });

async function claim(html) {
  const agent = await stack.connectAgent(['--approval', 'personal', '--enable', 'emulate']);
  onTestFinished(agent.close);
  return stack.claim(html, { agent });
}

const FOR_PHONES = '<meta name="viewport" content="width=device-width">';
const SURROUNDINGS = `({ width: screen.width, phone: /iPhone/.test(navigator.userAgent), touch: matchMedia('(pointer: coarse)').matches,
  dark: matchMedia('(prefers-color-scheme: dark)').matches, language: navigator.language, number: (1234.5).toLocaleString() })`;

test('settings add up, last through a navigation, and end with reset or release', async () => {
  const tab = await claim(`${FOR_PHONES}<p>Hello`);
  const own = await tab.page.evaluate(SURROUNDINGS);
  expect(await tab.call('browser_emulate', { device: 'iPhone 15' })).toMatch(
    /^verified emulate: iPhone 15, 393x\d+, touch/,
  );
  expect(await tab.call('browser_emulate', { colorScheme: 'dark', locale: 'de-DE' })).toMatch(/^verified/);
  const to = stack.site.route('/language', ({ headers }, response) => response.end(headers['accept-language']));
  const arrived = await tab.call('browser_navigate', { to });
  expect(arrived).toContain('de-DE');
  expect(await tab.page.evaluate(SURROUNDINGS)).toEqual({
    width: 393,
    phone: true,
    touch: true,
    dark: true,
    language: 'de-DE',
    number: '1.234,5',
  });
  expect(await tab.call('browser_screenshot')).not.toMatch(/^refused/);

  expect(await tab.call('browser_emulate', { reset: true })).toMatch(/^verified/);
  await expect.poll(() => tab.page.evaluate(SURROUNDINGS)).toEqual(own);
  expect(await tab.call('browser_emulate', { viewport: '500x400', colorScheme: 'dark' })).toMatch(/^verified/);
  expect(await tab.page.evaluate('[innerWidth, innerHeight]')).toEqual([500, 400]);
  await tab.call('browser_tabs', { action: 'release' });
  await expect.poll(() => tab.page.evaluate(SURROUNDINGS)).toEqual(own);
});

test.each([FOR_PHONES, ''])('on a phone a click is one tap, and is not taken for the person (%s)', async (head) => {
  const tab = await claim(`${head}<script>seen = []</script><label>Name <input id="field"></label>
    <label><input type="checkbox" id="box">Agree</label><div style="height: 3000px"></div>
    <button style="float: right" ontouchstart="seen.push('touch')" onclick="seen.push(event.pointerType); this.append('!')">Menu</button>`);
  await tab.call('browser_emulate', { device: 'phone' });
  const result = await tab.act(
    { action: 'fill', target: 'label=Name', value: 'Ada' },
    { action: 'check', target: 'label=Agree' },
    { action: 'click', target: 'text=Menu' },
  );
  expect(outcomesOf(result), result).toEqual(['verified', 'verified', 'verified']);
  expect(await tab.page.evaluate('[field.value, box.checked, seen]')).toEqual(['Ada', true, ['touch', 'touch']]);
  for (const fullPage of [false, true])
    expect(await tab.call('browser_screenshot', { fullPage })).not.toMatch(/^refused/);
  expect(await tab.page.evaluate('screen.width')).toBe(393);
});
