import { expect, test } from 'vitest';
import { changeFor } from '../../runtime/tools/emulate/settings.ts';

test.each([
  [{ device: ' iphone-15 pro' }, { device: { name: 'iPhone 15 Pro', touch: true } }],
  [{ device: 'Tablet landscape' }, { viewport: { width: 1024, height: 768 } }],
  [
    { device: 'phone', viewport: '320 × 480' },
    { device: { mobile: true }, viewport: { width: 320, height: 480 } },
  ],
  [{ viewport: { width: 800, height: 600 } }, { viewport: { width: 800, height: 600 } }],
  [{ locale: 'zh_cn.UTF-8' }, { locale: 'zh-CN' }],
])('%j is understood', (written, change) => {
  expect(changeFor(written)).toMatchObject(change);
});

test.each([
  [{ device: 'Pixel 99' }, /not a known device.*Pixel 5/],
  [{ viewport: 'wide' }, /like 1280x720/],
  [{ viewport: '90000x600' }, /from 100 to 4000/],
  [{ locale: 'Chinese' }, /like en-GB/],
])('%j is refused with what to write', (written, message) => {
  expect(() => changeFor(written)).toThrow(message);
});
