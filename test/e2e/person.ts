import { until } from '../harness/until.ts';

export const named = (role, name) => `::-p-aria([role="${role}"][name="${name}"])`;

/** The state of the lease on a tab, or undefined when it has none. */
export const leaseOn = async (stack, tab) => (await stack.status()).leases.find((lease) => lease.tab === tab)?.state;

/** The words of the notice in a page. Its shadow root is closed, so they are read as a screen reader would. */
export async function noticeIn(page) {
  const words = await page.$('::-p-aria([role="status"])');
  return words?.evaluate((element) => element.innerText) ?? '';
}

/** Presses a button of the notice with the real mouse. */
export async function pressInNotice(stack, page, name) {
  const button = await page.waitForSelector(named('button', name));
  await until(`"${name}" to take a press`, () => button.evaluate(({ disabled }) => !disabled));
  await stack.person.click(page, named('button', name));
}

/** Real clicks, with time between them for the first to take effect. A last move shows when both have arrived. */
export async function doubleClick(stack, page, selector) {
  const button = await page.waitForSelector(selector);
  await until('the button to take a press', () => button.evaluate(({ disabled }) => !disabled));
  await stack.person.pointAt(page, selector);
  const frame = page.frames().at(-1);
  await stack.person.xdotool('click', '--repeat', 2, '--delay', 150, 1);
  await frame.evaluate(() => addEventListener('pointermove', () => (window.moved = true), { once: true }));
  await until('the page to have caught up', async () => {
    await stack.person.xdotool('mousemove_relative', '--', 1, -30, 'mousemove_relative', '--', -1, 30);
    return frame.evaluate('window.moved');
  });
}

/** The popup, in a tab behind the person's own. */
export async function openPopup(stack) {
  const page = await stack.browser.popup({ background: true });
  await page.waitForSelector('header');
  const press = (name, row = '') =>
    until(`"${name}" in the popup`, () =>
      page.$$eval(
        'button',
        (buttons, name, row) => {
          const button = buttons.find(
            (each) => (each.ariaLabel ?? each.firstChild.data) === name && each.parentNode.textContent.includes(row),
          );
          button?.click();
          return button && !button.disabled;
        },
        name,
        row,
      ),
    );
  return { page, press, text: () => page.evaluate(() => document.body.innerText) };
}

/** Types into one of the popup's fields, and sends it. */
export async function enterInPopup({ page }, name, text) {
  const field = await page.waitForSelector(`[name=${name}]`);
  await field.evaluate((input, value) => {
    input.value = value;
    input.dispatchEvent(new Event('input'));
  }, text);
  await field.evaluate((input) => input.form.requestSubmit());
}

/** What the risk guard makes of each labelled step, through the whole chain. No step that it asks about is run. */
export async function judge(stack, cases) {
  const { agent } = stack;
  const tab = await stack.claim('<title>Risk</title>');
  const judged = [];
  agent.answer = 'decline';
  for (const [label, html, step = { action: 'click' }] of cases) {
    agent.asked = [];
    await tab.page.evaluate((html) => document.body.setHTMLUnsafe(html), html);
    // The expectation holds already, so that a step which does nothing is not waited for.
    const result = await tab.act({ target: 'css=#t', expect: { url: '.html', timeoutMs: 1 }, ...step });
    if (/^refused (?!APPROVAL_DENIED)/.test(result)) throw new Error(`${html}: ${result}`);
    judged.push({ html, label, found: /looks like (.+)\. Allow/.exec(agent.asked[0] ?? '')?.[1] ?? null });
  }
  return judged;
}
