import { expect, test } from 'vitest';
import { ActionName } from '../../runtime/protocol/actions/step.ts';
import { sayStep } from '../../runtime/tools/act/for-person.ts';

const found = (name, role = 'button') => ({ written: 'e7', element: { role, name } });

test.each([
  ['check', ['false'], found('Newsletter'), 'untick "Newsletter"', '取消勾选 "Newsletter"'],
  ['select', ['France'], { written: 'label=Country' }, 'choose "France" in "Country"', '在 "Country" 中选择 "France"'],
  ['scroll', ['bottom'], {}, 'scroll the page to the bottom', '把页面滚动到底部'],
  ['click', [], found(''), 'click an unnamed button', '点击一个没有名称的按钮'],
  ['click', [], found('{value}\n2. $&'), 'click "{value}\\n2. $&"', '点击 "{value}\\n2. $&"'],
])('%s %j is said as a person would', (action, values, target, en, zh) => {
  expect(sayStep(action, values, target)).toEqual({ en, zh });
});

test.each(ActionName.options)('%s shows no ref, selector or point, and has its Chinese', (action) => {
  for (const written of ['e7', 'css=#buy', '120,340', 'role=button']) {
    const { en, zh } = sayStep(action, [], { written }, { written });
    expect(en + zh).not.toMatch(/e7|#buy|120|[={}]/);
    expect(zh).not.toMatch(/[a-z]/);
  }
});
