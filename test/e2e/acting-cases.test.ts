import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomesOf, ROOT, refOf, useSharedStack } from '../harness/index.ts';
import { windowsOf } from './seeing.ts';

const CASES = join(ROOT, 'test/pages/cases');
const stack = useSharedStack({ reuseTab: false });

function targetIn(seen, name, nth) {
  try {
    return name && refOf(seen, name, nth);
  } catch {
    return `text=${name}`;
  }
}

const names = readdirSync(CASES).filter((name) => !name.includes('.'));

// Half of them in a tab that was never shown, where Chrome would drop input.
test.each(names.map((name, index) => [name, index % 2 === 1]))('%s (background: %s)', async (name, background) => {
  const { steps, truth } = JSON.parse(readFileSync(join(CASES, name, 'case.json'), 'utf8'));
  const tab = await stack.claim(stack.site.folder('/', join(CASES, name)), { background });
  let seen = '';
  for (const step of steps) {
    if (step.page) {
      await tab.page.evaluate(`{ ${step.page} }; undefined`);
    } else if (step.do) {
      const result = await tab.act(
        step.do === 'dialog'
          ? { action: 'dialog', value: step.accept ? 'accept' : 'dismiss', text: step.value }
          : {
              action: step.do,
              target: targetIn(seen, step.name, step.nth),
              value: step.value,
              to: targetIn(seen, step.to),
            },
      );
      expect(step.outcome, result).toContain(outcomesOf(result)[0]);
    } else {
      const amiss = async () => {
        seen = (await windowsOf(tab, 'browser_observe', {})).join('\n');
        return [
          ...step.see.filter((text) => !seen.includes(text)),
          ...(step.notSee ?? []).filter((text) => seen.includes(text)),
        ];
      };
      await expect.poll(amiss).toEqual([]);
    }
  }
  await expect.poll(() => tab.page.evaluate(truth)).toBe(true);
});
