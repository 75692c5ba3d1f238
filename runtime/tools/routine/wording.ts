// How a routine reads: to a model or in a terminal, and to the person who approves it.
import { inEachLanguage, type Wording } from '../../common/languages.ts';
import { quote } from '../../common/quote.ts';
import type { ListedRoutine, SavedRoutine } from '../../policy/routines/store.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { Meaning } from '../../protocol/meaning.ts';
import type { InputStep, Routine, RoutineStep } from '../../protocol/routine.ts';
import { sayStep } from '../act/for-person.ts';
import { riskInChinese } from '../shared/approval.ts';
import type { DoneStep } from '../shared/job.ts';

const quoted = (texts: string | string[], max = 200): string =>
  [texts]
    .flat()
    .map((text) => quote(text, max))
    .join(', ');

function placeOf({ row = [], mentions = [], dialog, group, heading }: Partial<Meaning> = {}): Wording {
  const cells = quoted([...row, ...mentions], 80);
  const above = group ?? heading;
  const parts = [
    cells && { en: ` in the row with ${cells}`, zh: `（位于含 ${cells} 的一行）` },
    above && { en: ` under ${quote(above, 80)}`, zh: `（位于 ${quote(above, 80)} 之下）` },
    dialog && { en: ` in the dialog ${quote(dialog, 80)}`, zh: `（位于对话框 ${quote(dialog, 80)}）` },
  ];
  return inEachLanguage((language) => parts.map((part) => (part ? part[language] : '')).join(''));
}

const targetLine = (target: Meaning): string => `${target.role} ${quote(target.name, 80)}${placeOf(target).en}`;

function conditionLine({ text, gone, url }: { text?: string; gone?: string; url?: string }): string {
  return Object.entries({ text, gone, url })
    .flatMap(([kind, words]) => (words ? `${kind} ${quote(words)}` : []))
    .join(', ');
}

/** The action and its target, as the line of a step in `browser_act` begins. */
export function stepName(step: RoutineStep): string {
  switch (step.action) {
    case 'navigate':
      return `navigate ${quote(step.url, 300)}`;
    case 'wait':
      return `wait for ${conditionLine(step)}`;
    case 'handoff':
      return `handoff ${quote(step.reason, 200)}`;
    case 'read':
      return `read ${quote(step.name)} from the ${step.from}, at ${quote(step.pattern)}`;
    case 'table':
      return `table to ${quote(step.file, 200)}${step.next ? `, paging with ${quote(step.next)}` : ''}`;
    default:
      return [step.action, step.target && targetLine(step.target), step.to && `to ${targetLine(step.to)}`]
        .filter(Boolean)
        .join(' ');
  }
}

export function stepLine(step: RoutineStep, index: number): string {
  const parts = [`${index + 1}. ${stepName(step)}`];
  if (step.tab) parts.push(` (tab ${step.tab})`);
  if (!('site' in step)) return parts.join('');
  if (step.secret) parts.push(`: the secret ${quote(step.secret)}`);
  if (step.value !== undefined) parts.push(`: ${quoted(step.value)}`);
  if (step.text) parts.push(`, answering ${quote(step.text, 200)}`);
  if (step.expect) parts.push(`; expects ${conditionLine(step.expect)}`);
  if (step.optional) parts.push(', if it is there');
  if (step.risk) parts.push(` [risky: ${quote(step.risk).slice(1, -1)}]`);
  return parts.join('');
}

/** With no values, since one may be a password. */
export const doneLine = ({ number, step }: DoneStep): string => `${number}. ${stepName(step)}`;

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

export function summaryLine(listed: ListedRoutine): string {
  if ('fault' in listed) return `${quote(listed.name)}: ${listed.fault}`;
  const { sites, steps, inputs } = listed.routine;
  const names = Object.entries(inputs).map(([name, { hidden }]) => quote(name) + (hidden ? ' (hidden)' : ''));
  const facts = [
    `${count(steps.length, 'step')} on ${sites.join(', ')}`,
    names.length > 0 ? `inputs ${names.join(', ')}` : 'no inputs',
    listed.isApproved ? 'approved' : 'not approved, so its next run asks',
  ];
  return `${quote(listed.name)}: ${facts.join('; ')}`;
}

export const routineLines = (saved: SavedRoutine): string[] => [
  summaryLine(saved),
  ...saved.routine.steps.map(stepLine),
];

function sayInputStep(step: InputStep, namesSite: boolean): Wording {
  const { action, target, to, focus, secret, risk, site } = step;
  const values = [step.value ?? []].flat();
  const said = sayStep(action, values, { element: target ?? focus }, { element: to });
  // The approval is of exactly these values, so it shows even those that another question would not.
  const isSaid = actions[action].showsValue && !(action === 'check' && values[0]?.includes('{{'));
  const typed = quoted([...(isSaid ? [] : values), ...(step.text ? [step.text] : [])]);
  const parts = [
    said,
    placeOf(target),
    typed && { en: `: ${typed}`, zh: `：${typed}` },
    secret && { en: ` with your secret ${quote(secret)}`, zh: `（使用你的机密 ${quote(secret)}）` },
    namesSite && { en: `, on ${site}`, zh: `，在 ${site} 上` },
    risk && {
      en: ` ⚠ risky: ${quote(risk).slice(1, -1)}`,
      zh: ` ⚠ 有风险：${quote(riskInChinese(risk)).slice(1, -1)}`,
    },
  ];
  return inEachLanguage((language) => parts.map((part) => (part ? part[language] : '')).join(''));
}

function sayRoutineStep(step: RoutineStep, namesSite: boolean): Wording {
  switch (step.action) {
    case 'navigate':
      return { en: `go to ${quote(step.url, 300)}`, zh: `前往 ${quote(step.url, 300)}` };
    case 'wait':
      return { en: 'wait for the page', zh: '等待页面' };
    case 'handoff':
      return { en: `hand the tab to you: ${quote(step.reason)}`, zh: `把标签页交给你：${quote(step.reason)}` };
    case 'read':
      return { en: `read ${quote(step.name)}`, zh: `读取 ${quote(step.name)}` };
    case 'table': {
      const [file, pager] = [quote(step.file, 200), step.next && quote(step.next)];
      return {
        en: `page through a table${pager ? ` by pressing ${pager}` : ''}, and save it as ${file}`,
        zh: `${pager ? `按 ${pager} ` : ''}逐页翻阅一个表格，并保存为 ${file}`,
      };
    }
    default:
      return sayInputStep(step, namesSite);
  }
}

export function approvalText(
  name: string,
  { sites, steps }: Routine,
  occasion: 'new' | 'replaces' | 'unapproved',
): Wording {
  const said = steps.map((step) => sayRoutineStep(step, sites.length > 1));
  const routine = quote(name);
  const opening = {
    new: { en: `Save the routine ${routine}?`, zh: `保存例程 ${routine} 吗？` },
    replaces: { en: `Replace the routine ${routine}?`, zh: `替换例程 ${routine} 吗？` },
    unapproved: {
      en: `The routine ${routine} was edited or imported. Allow it?`,
      zh: `例程 ${routine} 已被编辑或是导入的。允许吗？`,
    },
  }[occasion];
  const terms = {
    en: ` From now on it may take these steps on ${sites.join(', ')} with no question, and with any value for each {{input}}:`,
    zh: `此后它可以在 ${sites.join('、')} 上不经询问地执行以下步骤，每个 {{输入}} 可取任意值：`,
  };
  return inEachLanguage(
    (language) =>
      opening[language] + terms[language] + said.map((step, index) => `\n${index + 1}. ${step[language]}`).join(''),
  );
}
