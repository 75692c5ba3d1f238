import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';

const SIZES = [
  { width: 480, height: 800 },
  { width: 1280, height: 800 },
];

/** What axe-core rates serious or critical in puppeteer's Page or Frame, one line for each element. */
export async function seriousFindings(frame, within = 'html') {
  if (!(await frame.evaluate('Boolean(window.axe)'))) await frame.evaluate(axe.source);
  const violations = await frame.evaluate(
    async (selector) => (await window.axe.run(selector, { resultTypes: ['violations'], iframes: false })).violations,
    within,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
}

/**
 * The serious findings, and any sideways scrolling, at 480 px and 1280 px in light and dark. The page is left wide and
 * light. With $SCREENSHOTS set to a folder, each look is also saved there under `name`.
 */
export async function faultsInEachLook(page, name, within = 'html') {
  const faults = [];
  for (const size of SIZES) {
    await page.setViewport(size);
    for (const scheme of ['dark', 'light']) {
      const look = `${name}-${size.width}-${scheme}`;
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: scheme }]);
      const found = await seriousFindings(page, within);
      if (await page.evaluate('document.documentElement.scrollWidth > innerWidth')) found.push('scrolls sideways');
      faults.push(...found.map((fault) => `${look}: ${fault}`));
      await saveScreenshot(page, look);
    }
  }
  return faults;
}

/** Does nothing unless $SCREENSHOTS names a folder. */
export async function saveScreenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** Presses Tab until the control with this name has the focus, as a person without a mouse would. */
export async function tabTo(page, name, limit = 40) {
  const focusedName = () =>
    page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent.trim());
  for (let presses = 0; presses <= limit; presses++) {
    if ((await focusedName()) === name) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`${limit} presses of Tab did not reach "${name}".`);
}
