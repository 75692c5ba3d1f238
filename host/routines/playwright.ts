// Writes a routine as a Playwright test.
import { partsOf } from '../../runtime/policy/routines/template.ts';
import type { InputStep, Routine, RoutineStep, StepOf } from '../../runtime/protocol/routine.ts';
import { patternSource } from '../../runtime/tools/routine/reading.ts';
import { HELPERS } from './playwright-helpers.ts';
import { assertions, inputOf, locator, string, text, variableFor } from './playwright-locators.ts';

const pageOf = ({ tab = 1 }: RoutineStep): string => (tab === 1 ? 'page' : `page${tab}`);

const WHEEL: Record<string, string> = {
  up: '0, -600',
  down: '0, 600',
  left: '-600, 0',
  right: '600, 0',
  top: '0, -1e6',
  bottom: '0, 1e6',
};
const KEYS: Record<string, string> = {
  mod: 'ControlOrMeta',
  ctrl: 'Control',
  cmd: 'Meta',
  esc: 'Escape',
  return: 'Enter',
  del: 'Delete',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
};

const chord = (written: string): string =>
  written.replace(/[a-z]{2,}/gi, (key) => KEYS[key.toLowerCase()] ?? key.charAt(0).toUpperCase() + key.slice(1));

/** The call that sends the input, and the assertions that read its result back. */
function actionOf(step: InputStep, target: string): { act: string; readBack?: string[] } {
  const page = pageOf(step);
  const values = [step.value ?? []].flat();
  const value = step.secret ? `given(${string(variableFor('SECRET', step.secret))})` : text(values[0] ?? '');
  const list = `[${values.map((each) => text(each)).join(', ')}]`;
  const holds = [`await expectValue(${target}, ${value});`];
  switch (step.action) {
    case 'fill':
      return { act: `${target}.fill(${value})`, readBack: holds };
    case 'type':
      return { act: `${target}.pressSequentially(${value})`, readBack: holds };
    case 'paste':
      return {
        act: `${target}.focus().then(() => ${page}.keyboard.${step.value === undefined ? "press('ControlOrMeta+V')" : `insertText(${value})`})`,
        readBack: holds,
      };
    case 'check': {
      const checked = values[0] === 'true' || values[0] === 'false' ? values[0] : `ticked(${value})`;
      return {
        act: `${target}.setChecked(${checked})`,
        readBack: [`await expect(${target}).toBeChecked({ checked: ${checked} });`],
      };
    }
    case 'select':
      return { act: `choose(${page}, ${target}, ${list})`, readBack: [] };
    case 'upload':
      return {
        act: `Promise.all([${page}.waitForEvent('filechooser'), ${target}.click()]).then(([chooser]) => chooser.setFiles(${list}))`,
        readBack: [],
      };
    case 'press':
      return { act: `${step.target ? target : `${page}.keyboard`}.press(${string(chord(values[0] ?? ''))})` };
    case 'drag':
      return { act: `${target}.dragTo(${step.to && locator(page, step.to)})` };
    case 'scroll':
    case 'wheel': {
      const pixels = step.action === 'wheel' ? values[0]?.split(',').map(Number).join(', ') : WHEEL[values[0] ?? ''];
      return { act: pixels ? `${page}.mouse.wheel(${pixels})` : `${target}.scrollIntoViewIfNeeded()`, readBack: [] };
    }
    case 'select_text':
      return { act: `${step.value ? `${target}.getByText(${value})` : target}.selectText()`, readBack: [] };
    case 'hover':
      return { act: `${target}.hover()`, readBack: [] };
    case 'double_click':
      return { act: `${target}.dblclick()` };
    case 'right_click':
      return { act: `${target}.click({ button: 'right' })` };
    case 'click':
      return { act: `${target}.click()` };
    case 'dialog':
      return { act: `answered${step.tab ?? ''}.shift()`, readBack: [] };
  }
}

function inputLines(step: InputStep, target: string, next: RoutineStep | undefined): string[] {
  const page = pageOf(step);
  const { act, readBack } = actionOf(step, target);
  const { evidence, writes, expect } = step;
  const expected = expect ? assertions(page, expect) : [];
  // Playwright must be told the answer before the dialog opens.
  const answer =
    next?.action === 'dialog' &&
    (next.value === 'accept' ? `accept(${next.text ? text(next.text) : ''})` : 'dismiss()');
  const listen = answer
    ? [`answered${step.tab ?? ''}.push(${page}.waitForEvent('dialog').then((dialog) => dialog.${answer}));`]
    : [];
  const written = writes && !answer && step.action !== 'dialog' ? `expectWrite(${page}, () => ${act})` : act;
  const scope = step.target?.framed ? `${page}.frameLocator('iframe')` : page;
  if (evidence === 'navigation' && step.action !== 'dialog')
    return [...listen, `await expectNavigation(${page}, () => ${written});`, ...expected];
  if (answer || evidence === 'expect') return [...listen, `await ${written};`, ...expected];
  if (readBack) return [`await ${written};`, ...readBack, ...expected];
  if (evidence === 'request' && written === act) return [`await expectRequest(${page}, () => ${act});`, ...expected];
  if (evidence === 'focus')
    return [`await ${written};`, `await expect(${scope}.locator(':focus')).toBeAttached();`, ...expected];
  const changes = ['change', 'place'].includes(evidence ?? '');
  return [changes ? `await expectChange(${scope}, () => ${written});` : `await ${written};`, ...expected];
}

function readLine(step: StepOf<'read'>): string {
  const page = pageOf(step);
  const parts = patternSource(step).map((part) =>
    typeof part === 'string' ? string(part) : `escaped(${inputOf(part.name)})`,
  );
  const source = step.from === 'url' ? `${page}.url()` : `${page}.locator('body').innerText()`;
  return `${inputOf(step.name)} = await read(() => ${source}, new RegExp(${parts.join(' + ')}, 'm'));`;
}

const MOVES: Record<string, string> = { back: 'goBack', forward: 'goForward', reload: 'reload' };

function linesOf(step: RoutineStep, number: number, next: RoutineStep | undefined): string[] {
  const page = pageOf(step);
  switch (step.action) {
    case 'navigate': {
      if (Object.hasOwn(MOVES, step.url)) return [`await ${page}.${MOVES[step.url]}();`];
      const isWhole = partsOf(step.url).length === 1;
      const encode = (value: string, isPath: boolean): string =>
        isWhole ? value : `${isPath ? 'encodeURI' : 'encodeURIComponent'}(${value})`;
      return [`await ${page}.goto(${text(step.url, string, encode)});`];
    }
    case 'wait':
      return assertions(page, step);
    case 'handoff':
      return step.signIn
        ? ['// A person signed in here. Give this test their session, with storageState.']
        : [`await ${page}.pause(); // A person took over here.`];
    case 'table':
      return ['// The routine saves a whole table here. Playwright has no such step, so this test leaves it out.'];
    case 'read':
      return [readLine(step)];
    default: {
      if (!step.target) return inputLines(step, `${page}.locator(':focus')`, next);
      const target = `target${number}`;
      const lines = inputLines(step, target, next);
      const taken = step.optional
        ? [`if (await ${target}.isVisible()) {`, ...lines.map((line) => `  ${line}`), '}']
        : lines;
      return [`const ${target} = ${locator(page, step.target)};`, ...taken];
    }
  }
}

/** A tab is opened by its first step if that is a navigation, and otherwise by the step before. */
function stepsInTabs(steps: RoutineStep[]): string[] {
  const isFirstInTab = (index: number): boolean =>
    index > 0 && steps.findIndex(({ tab }) => tab === steps[index]?.tab) === index;
  return steps.flatMap((step, index) => {
    const next = steps[index + 1];
    const opensPopup = next && isFirstInTab(index + 1) && next.action !== 'navigate';
    const opening = step.action === 'navigate' ? 'page.context().newPage()' : `opens${step.tab}`;
    const lines = linesOf(opensPopup && 'site' in step ? { ...step, evidence: undefined } : step, index + 1, next);
    return [
      ...(isFirstInTab(index) ? [`const ${pageOf(step)} = await ${opening};`] : []),
      ...(opensPopup ? [`const opens${next.tab} = page.context().waitForEvent('page');`] : []),
      ...lines,
    ];
  });
}

export function playwrightTest(name: string, { inputs, steps }: Routine): string {
  const values = Object.entries(inputs).map(([input, { example }]) => {
    const fallback = example === undefined ? '' : `, ${string(example)}`;
    return `  ${string(input)}: given(${string(variableFor('INPUT', input))}${fallback}),`;
  });
  const dialogs = new Set(
    steps.flatMap(({ action, tab }) => (action === 'dialog' ? `const answered${tab ?? ''} = [];` : [])),
  );
  const body = [
    ...(values.length > 0 ? ['const values = {', ...values, '};'] : ['const values = {};']),
    ...dialogs,
    ...stepsInTabs(steps),
  ];
  const code = body.map((line) => `  ${line}`).join('\n');
  const used = Object.entries(HELPERS).flatMap(([helper, source]) =>
    new RegExp(`\\b${helper}\\(`).test(code) ? source : [],
  );
  const test = `test(${string(name)}, async ({ page }) => {\n${code}\n});`;
  return `${["import { expect, test } from '@playwright/test';", ...used, test].join('\n\n')}\n`;
}
