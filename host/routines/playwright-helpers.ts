/** The functions that an exported test may call, as source. A test holds only those that it uses. */
export const HELPERS: Record<string, string> = {
  given: `function given(variable, example) {
  const value = process.env[variable] ?? example;
  if (value === undefined) throw new Error(\`Set \${variable} in the environment.\`);
  return value;
}`,
  around: `/** The smallest part of the page that holds both the words and the target. */
const around = (scope, words, target) => scope.locator('*').filter({ has: words }).filter({ has: target }).last();`,
  expectValue: `/** A page may add its own capitals and separators. */
async function expectValue(field, value) {
  const bare = (text) => text.toLowerCase().replace(/[^\\p{L}\\p{N}]/gu, '');
  const shown = () => field.evaluate((element) => element.value ?? element.innerText);
  await expect.poll(async () => bare(await shown())).toContain(bare(value));
}`,
  choose: `async function choose(page, list, labels) {
  if (await list.evaluate((element) => element.localName === 'select')) {
    await list.selectOption(labels.map((label) => ({ label })));
    await expect(list.locator('option:checked')).toHaveText(labels);
    return;
  }
  for (const label of labels) {
    const option = page.getByRole('option', { name: label, exact: true });
    const entry = option.or(page.getByText(label, { exact: true })).filter({ visible: true }).last();
    if (!(await option.isVisible())) await list.click();
    await entry.click();
    await expect.poll(() => page.locator('body').ariaSnapshot()).toContain(label);
  }
}`,
  expectNavigation: `async function expectNavigation(page, act) {
  const [frame] = await Promise.all([page.waitForEvent('framenavigated'), act()]);
  await frame.waitForLoadState();
}`,
  expectRequest: `async function expectRequest(page, act) {
  const isCall = (response) => ['fetch', 'xhr', 'document'].includes(response.request().resourceType());
  const [response] = await Promise.all([page.waitForResponse(isCall), act()]);
  expect(response.status()).toBeLessThan(400);
}`,
  expectWrite: `async function expectWrite(page, act) {
  const isWrite = (response) => !['GET', 'HEAD', 'OPTIONS'].includes(response.request().method());
  const [response] = await Promise.all([page.waitForResponse(isWrite), act()]);
  expect(response.status()).toBeLessThan(400);
}`,
  expectChange: `async function expectChange(scope, act) {
  const body = scope.locator('body');
  const state = async () => (await body.innerHTML()) + (await body.ariaSnapshot());
  const before = await state();
  await act();
  await expect.poll(state).not.toBe(before);
}`,
  read: `async function read(source, pattern) {
  await expect.poll(source).toMatch(pattern);
  return pattern.exec(await source())[1].trim();
}`,
  escaped: `const escaped = (text) => text.replace(/[\\\\^$.*+?()[\\]{}|]/g, '\\\\$&');`,
  ticked: 'const ticked = (value) => /^(true|yes|y|x|1|on)$/i.test(value.trim());',
};
