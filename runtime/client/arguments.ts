// Reads a tool's arguments, so that a model's slip costs it one try at most: it is understood, or the fix is named.
import * as z from 'zod';
import { quote } from '../common/quote.ts';
import { Refusal } from '../common/refusal.ts';
import { ActionName, Expectation, StepArguments } from '../protocol/actions/step.ts';
import { type ArgumentsOf, type ToolName, tools } from '../protocol/tools/tools.ts';
import { correctSlips, fromJson, isObject } from './slips.ts';

const MAX_FAULTS = 8;
const NAVIGATE = 'call browser_navigate with "to"';

type TabsArguments = ArgumentsOf<'browser_tabs'>;

/** Steps that other browser tools have, and how the same is done here. */
const ELSEWHERE: Array<[RegExp, string]> = [
  [/^(?:go|nav|visit|open$|openurl|back|forward|reload|refresh)/, NAVIGATE],
  [/^(?:wait|sleep|pause|assert|expect)/, 'call browser_wait, or give the step before it an "expect"'],
  [/screenshot/, 'call browser_screenshot'],
  [/^(?:observe|snapshot|find)/, 'call browser_observe'],
  [/^(?:read|extract|get)/, 'call browser_read'],
  [/tab$|^close$/, 'call browser_tabs'],
  [/^(?:eval|exec|script)/, 'call browser_evaluate, if the person has enabled it'],
  [/^uncheck/, 'use check with the value false'],
  [/^clear/, 'use fill with the value ""'],
  [/^(?:submit|enter)/, 'click the button, or use press with the value Enter'],
];

const keysOf = (schema: z.ZodObject): string => Object.keys(schema.shape).join(', ');

export function parseArguments<Name extends ToolName>(tool: Name, input: unknown): ArgumentsOf<Name> {
  return readArguments(tool, tools[tool].arguments, input) as ArgumentsOf<Name>;
}

function readArguments(tool: string, schema: z.ZodObject, input: unknown): unknown {
  const given = fromJson(input === '' ? null : input) ?? {};
  const corrected = correctSlips(schema, tool === 'browser_act' ? withSteps(given) : given);
  const parsed = schema.safeParse(corrected, { reportInput: true });
  if (!parsed.success) {
    const toolKeys = `${tool} takes ${keysOf(schema)}.`;
    const faults = parsed.error.issues.slice(0, MAX_FAULTS).map((issue) => describeIssue(issue, toolKeys));
    const hints = new Set(faults.map(({ hint }) => hint));
    throw invalid([...faults.map(({ fault }) => fault), ...hints].join(' '));
  }
  if (tool === 'browser_act') checkStepKeys(parsed.data.steps as StepArguments[]);
  if (tool !== 'browser_tabs') return parsed.data;
  const namesAction = isObject(corrected) && 'action' in corrected;
  return { ...parsed.data, action: tabsAction(parsed.data as TabsArguments, namesAction) };
}

const invalid = (faults: string): Refusal => new Refusal('INVALID_ARGUMENT', `${faults} Correct it and call again.`);

/** A list of steps, or the keys of one step, given in place of the arguments. */
function withSteps(input: unknown): unknown {
  if (Array.isArray(input)) return { steps: input };
  if (!isObject(input) || !('action' in input) || input.steps) return input;
  const { tab, ...step } = input;
  return { steps: [step], tab };
}

/** What is wrong, and what would be right there. Several faults often share one hint. */
function describeIssue(issue: z.core.$ZodIssue, toolKeys: string): { fault: string; hint: string } {
  const where = z.core.toDotPath(issue.path) || 'arguments';
  const key = issue.path.at(-1);
  const inSteps = issue.path[0] === 'steps';
  const stepKeys = `A step takes ${keysOf(StepArguments)}.`;
  const expectKeys = `expect is an object that takes ${keysOf(Expectation)}.`;
  const hint = issue.path.includes('expect') ? expectKeys : inSteps ? stepKeys : toolKeys;
  const saying = (fault: string): { fault: string; hint: string } => ({ fault: `${where}: ${fault}.`, hint });

  if (issue.code === 'unrecognized_keys') {
    const unknown = issue.keys.slice(0, MAX_FAULTS).map((name) => quote(name, 40));
    return saying(`unknown key ${unknown.join(', ')}`);
  }
  if (inSteps && key === 'action')
    return { ...saying(adviseOnAction(issue.input)), hint: `The actions are ${ActionName.options.join(', ')}.` };
  if (inSteps && key === 'value' && issue.code === 'invalid_union')
    return saying('give text, a number, true or false, or a list of texts');
  if (where === 'steps' && issue.code === 'invalid_type')
    return saying('give a list, such as [{"action":"click","target":"e7"}]');
  if (issue.code === 'invalid_type' && issue.input === undefined) return saying('missing');
  const instead =
    where === 'action' && /^(?:go|nav)/i.test(String(issue.input)) ? `. To go elsewhere, ${NAVIGATE}` : '';
  return saying(issue.message.slice(0, 300) + instead);
}

function adviseOnAction(action: unknown): string {
  if (typeof action !== 'string') return 'each step needs one';
  const word = action.toLowerCase().replace(/^browser_|[\s_-]/g, '');
  const advice = ELSEWHERE.find(([pattern]) => pattern.test(word))?.[1];
  return `${quote(action, 40)} is no step${advice ? `, so ${advice}` : ''}`;
}

/** Were `text` passed over, paste would insert the clipboard and select_text would select everything. */
function checkStepKeys(steps: StepArguments[]): void {
  const faults = steps.flatMap(({ action, text, value }, index) => {
    if (text === undefined || value !== undefined || action === 'dialog') return [];
    const fix = /click|hover/.test(action) ? 'Name the element as "target": "text=…"' : 'Give it as "value"';
    return `steps[${index}].text: only a dialog step takes it. ${fix}.`;
  });
  if (faults.length > 0) throw invalid(faults.slice(0, MAX_FAULTS).join(' '));
}

/** A `url` or `tab` is never passed over: the action would then list, or work on the tab last used. */
function tabsAction({ action, url, tab }: TabsArguments, named: boolean): string {
  if (!named && url && !tab) return 'open';
  if (!named && tab) {
    const orNavigate = url ? ` To send that tab to the url, ${NAVIGATE}.` : '';
    throw invalid(`action: say what to do with the tab: claim, release, keep or close.${orNavigate}`);
  }
  if (url && !tab && action !== 'open' && action !== 'claim') {
    const fix = ['list', 'end_turn'].includes(action) ? 'Leave it out' : 'Give the id from the list as "tab"';
    throw invalid(`url: only open and claim take one, and ${action} does not. ${fix}.`);
  }
  return action;
}
