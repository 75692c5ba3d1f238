// What other clients and other systems need, as far as Chromium on Linux can show it.
import { expect, test } from 'vitest';
import { chordEvents } from '../../runtime/common/key-events.ts';
import { parseChord } from '../../runtime/common/keys.ts';
import { outcomesOf, useStack } from '../harness/index.ts';
import { noticeIn, pressInNotice } from './person.ts';

const stack = useStack();
const bytesOf = (result) => Buffer.byteLength(JSON.stringify(result));

test('a screenshot of noise stays under the 1 MB that some clients allow', async () => {
  const tab = await stack.claim('<canvas width=1200 height=1200></canvas>');
  await tab.page.$eval('canvas', (canvas) => {
    const noise = new ImageData(canvas.width, canvas.height);
    let seed = 1;
    const pixels = new Uint32Array(noise.data.buffer);
    for (const index of pixels.keys()) {
      seed = (seed * 48271) % 2147483647;
      pixels[index] = 0xff000000 | seed;
    }
    canvas.getContext('2d').putImageData(noise, 0, 0);
  });

  const result = await stack.agent.callRaw('browser_screenshot', { tab: tab.id, target: 'css=canvas' });

  expect(result.content).toMatchObject([{ text: expect.stringContaining('1200x1200') }, { mimeType: 'image/jpeg' }]);
  expect(bytesOf(result)).toBeLessThan(1_000_000);
});

test('so does the longest read, and its cursor leads to the rest', async () => {
  const tab = await stack.claim(`<main>${`<p>${'茶很好喝。'.repeat(200)}</p>`.repeat(350)}<p>The end</p></main>`);

  const result = await stack.agent.callRaw('browser_read', { tab: tab.id, maxChars: 1_000_000 });

  expect(bytesOf(result)).toBeLessThan(1_000_000);
  const [, cursor] = /^more: cursor=(\S+)/m.exec(result.content[0].text);
  expect(await tab.call('browser_read', { cursor })).toContain('The end');
});

test('a handoff outlives the call that a client cuts off', async () => {
  const tab = await stack.claim('<button>Sign in</button>');
  const handoff = { reason: 'Sign in', wait: true };
  const limit = new AbortController();
  const cut = tab.call('browser_handoff', handoff, { signal: limit.signal });
  await expect.poll(() => noticeIn(tab.page)).toContain('Sign in');
  limit.abort();
  await expect(cut).rejects.toThrow();

  expect(await tab.observe()).toMatch(/^refused INTERRUPTED/);
  const waiting = tab.call('browser_handoff', handoff);
  await pressInNotice(stack, tab.page, 'Continue');
  expect(await waiting).toContain('yours again');
});

test('with the platform of a Mac, a list takes any label, and no arrow that would open it', async () => {
  const tab = await stack.claim(`<body onkeydown="keys.push(event.key)" onchange="chosen.push(event.target.value)">
    <select id=mixed><option>None<option value=paris>&nbsp;&nbsp;Paris<option value=tea>🍵 Tea</select>
    <select id=flags><option>🇪🇸 Spain<option value=fr>🇫🇷 France</select><script>keys = []; chosen = []</script>`);
  await tab.page.setUserAgent({ platform: 'MacIntel' });
  const select = (id, value) => ({ action: 'select', target: `css=#${id}`, value });

  const result = await tab.act(select('mixed', 'Paris'), select('mixed', '🍵 Tea'), select('flags', '🇫🇷 France'));

  expect(outcomesOf(result)).toEqual(['verified', 'verified', 'verified']);
  expect(await tab.page.evaluate('({ keys, chosen })')).toEqual({ keys: ['P', 'N'], chosen: ['paris', 'tea', 'fr'] });
});

test("Chrome knows the commands that a Mac's chords name", async () => {
  const page = await stack.open('<textarea></textarea>');
  const session = await page.createCDPSession();
  const after = async (chord) => {
    await page.$eval('textarea', (field) => {
      field.value = 'top\none two three';
      field.focus();
      field.setSelectionRange(11, 11);
    });
    const { downs, ups } = chordEvents(parseChord(chord, true), true);
    for (const event of [...downs, ...ups]) await session.send('Input.dispatchKeyEvent', event);
    return page.$eval('textarea', ({ value, selectionStart: from, selectionEnd: to }) =>
      [value.slice(0, from), value.slice(from, to), value.slice(to)].join('|'),
    );
  };

  expect(await after('Mod+A')).toBe('|top\none two three|');
  expect(await after('Mod+Down')).toBe('top\none two three||');
  expect(await after('Mod+Shift+Up')).toBe('|top\none two| three');
  expect(await after('Mod+Shift+Right')).toBe('top\none two| three|');
  expect(await after('Option+Shift+Left')).toBe('top\none |two| three');
  expect(await after('Option+Shift+Up')).toBe('top\n|one two| three');
  expect(await after('Option+Delete')).toBe('top\none two||');
  expect(await after('Mod+Backspace')).toBe('top\n|| three');
});
