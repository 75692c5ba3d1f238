// Makes a routine of the steps that a conversation has done.
import { originOf } from '../../common/addresses.ts';
import { maskText, maskUrl } from '../../common/mask.ts';
import { parseMove } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { checkRoutine } from '../../policy/routines/format.ts';
import { foldName, namesInStep, soleNameIn } from '../../policy/routines/template.ts';
import type { Description, Meaning } from '../../protocol/meaning.ts';
import {
  InputName,
  type InputStep,
  MAX_ROUTINE_STEPS,
  ROUTINE_FORMAT,
  Routine,
  type RoutineStep,
} from '../../protocol/routine.ts';
import type { DoneStep, Input } from '../shared/job.ts';
import { bindStep } from './bind.ts';
import { type Entry, type Parameter, placeInputs, StepWriter } from './parameters.ts';
import { readStepFor, type Shown } from './reading.ts';

export interface Material {
  done: DoneStep[];
  inputs: Map<string, string>;
  /** Those of a run whose steps are among `done`. */
  runInputs?: Map<string, Input>;
  outputs?: { values: Map<string, string>; shown: Shown; tab: string };
}

const TYPING = ['fill', 'type', 'paste'];
/** The value of any other action, such as a key or a direction, is a part of the job. */
const TAKES_INPUT = [...TYPING, 'select', 'select_text', 'check', 'upload'];

/** A run opens its own tabs, so each tab but a page's popup begins with a navigation to where it was. */
function withOpenings(done: DoneStep[]): DoneStep[] {
  return done.flatMap((each, index) => {
    const { step, tab, url, isInPopup } = each;
    const isFirstInTab = done.findIndex((other) => other.tab === tab) === index;
    const opensItself = step.action === 'navigate' && !parseMove(step.url);
    if (!isFirstInTab || opensItself || (isInPopup && index > 0)) return [each];
    return [{ ...each, step: { action: 'navigate', url }, meanings: undefined, isFromRun: false }, each];
  });
}

function entriesOf(done: DoneStep[]): Array<Entry & { isSecret: boolean }> {
  return done.flatMap(({ step, meanings, isFromRun }, index) => {
    if (isFromRun || !('site' in step)) return [];
    const entered = TAKES_INPUT.includes(step.action) ? [step.value ?? []].flat() : [step.text ?? []].flat();
    const isTyped = TYPING.includes(step.action) || step.action === 'dialog';
    return entered.filter(Boolean).map((value) => ({
      index,
      value,
      field: meanings?.target?.name ?? '',
      isSecret: isTyped && (Boolean(meanings?.target?.isSecret) || maskText(value) !== value),
    }));
  });
}

function freeName(field: string, parameters: Parameter[]): string {
  const words = field.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const stem = words.slice(0, 3).join('_').slice(0, 40) || 'password';
  const isTaken = (name: string): boolean => parameters.some((each) => foldName(each.name) === foldName(name));
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}_${count}`;
  return name;
}

/** A typed password is an input whether or not it was named as one, so that it is never written. */
function parametersOf({ inputs, runInputs = new Map() }: Material, done: DoneStep[]): Parameter[] {
  for (const [name, value] of inputs) {
    refuseIf(!InputName.safeParse(name).success, `${quote(name)} is no name for an input. Use letters, digits and _.`);
    refuseIf(value.trim() === '', `The input ${quote(name)} is empty. Give the value that was used this time.`);
  }
  const inRun = new Set(done.flatMap(({ step, isFromRun }) => (isFromRun ? namesInStep(step) : [])));
  const kept = [...runInputs].filter(([name]) => inRun.has(name) || inputs.size === 0);
  const all = new Map([...kept.map(([name, { value }]): [string, string] => [name, value]), ...inputs]);
  const entries = entriesOf(done);
  const isSought = ([name, value]: [string, string]): boolean =>
    value.trim() !== '' && (!inRun.has(name) || [...all.values()].filter((other) => other === value).length === 1);
  const parameters = placeInputs(new Map([...all].filter(isSought)), entries);
  for (const each of parameters) each.hidden = runInputs.get(each.name)?.hidden || maskText(each.value) !== each.value;

  for (const { index, value, field } of entries.filter(({ isSecret }) => isSecret)) {
    const known =
      parameters.find((each) => each.value === value && each.enteredAt.includes(index)) ??
      parameters.find((each) => each.value === value && each.hidden);
    const parameter = known ?? {
      name: freeName(field, parameters),
      value,
      enteredAt: [],
      isDoubtful: value.length < 4,
    };
    if (!known) parameters.push(parameter);
    for (const other of parameters) other.enteredAt = other.enteredAt.filter((at) => at !== index);
    parameter.enteredAt.push(index);
    parameter.hidden = true;
  }
  return parameters;
}

function conditionOf<Condition extends { text?: string; gone?: string; url?: string }>(
  condition: Condition,
  writer: StepWriter,
): Condition | undefined {
  const text = condition.text && writer.shownText(condition.text);
  const gone = condition.gone && writer.exactText(condition.gone);
  const url = condition.url && writer.partOfAddress(condition.url);
  return text || gone || url ? { ...condition, text, gone, url } : undefined;
}

function targetOf(description: Description | undefined, writer: StepWriter): Meaning {
  refuseIf(!description, 'the page did not say what its target was.');
  const { role, name, hasTwin } = description as Description;
  refuseIf(hasTwin, `nothing tells its target, ${role} ${quote(name, 80)}, from another on the page.`);
  return writer.target(description as Description);
}

function inputStepOf(step: InputStep, { target, to }: DoneStep['meanings'] & {}, writer: StepWriter): InputStep {
  const { action, value, text } = step;
  const isKeyOfSecret =
    action === 'press' && target?.isSecret && /^(?:shift\+|digit|numpad|key)?.$/i.test(String(value));
  refuseIf(isKeyOfSecret, 'it pressed a key of a password or code. Use fill for that.');
  const write = (each: string): string => (TAKES_INPUT.includes(action) ? writer.value(each) : each);
  const expect = step.expect && conditionOf(step.expect, writer);
  return {
    ...step,
    target: step.target && targetOf(target, writer),
    focus: step.focus && {
      role: step.focus.role,
      name: writer[action === 'dialog' ? 'title' : 'name'](step.focus.name),
    },
    to: step.to && targetOf(to, writer),
    value: Array.isArray(value) ? value.map(write) : value && write(value),
    text: text && writer.value(text),
    expect,
    optional: (action === 'click' && target?.answersCookies) || undefined,
    evidence: step.evidence === 'expect' && !expect ? undefined : step.evidence,
  };
}

function addressOf(url: string, writer: StepWriter): string {
  if (parseMove(url)) return url;
  refuseIf(!/^https?:/.test(url), 'it is not on a website.');
  const written = writer.address(url);
  const plain = written.replace(/[?&][^=&]*=\{\{.*?\}\}|\{\{.*?\}\}/g, '');
  refuseIf(
    url.length < 4000 && maskUrl(plain) !== plain,
    `its address, ${maskUrl(url).slice(0, 200)}, seems to hold a secret. Name that as an input, or start from a plain address.`,
  );
  return written;
}

function stepOf({ step, meanings = {}, isFromRun }: DoneStep, writer: StepWriter): RoutineStep | undefined {
  if (isFromRun) return step;
  switch (step.action) {
    case 'navigate':
      return { ...step, url: addressOf(step.url, writer) };
    case 'wait':
      return conditionOf(step, writer);
    case 'handoff':
      return { ...step, reason: writer.exactText(maskText(step.reason)) };
    case 'read':
      return step;
    case 'table':
      return { ...step, file: writer.exactText(step.file) };
    default:
      return inputStepOf(step, meanings, writer);
  }
}

function sitesOf(done: DoneStep[], values: Map<string, string>): string[] {
  const addresses = done.flatMap(({ step, url }) => {
    if (step.action === 'navigate') return values.get(soleNameIn(step.url) ?? '') ?? step.url.replace(/\{\{.*/, '');
    return 'site' in step ? [url, step.site] : step.action === 'read' || step.action === 'table' ? url : [];
  });
  return [...new Set(addresses.map(originOf))].filter((origin) => /^https?:/.test(origin));
}

export function compose(material: Material): Routine {
  const done = withOpenings(material.done);
  const { inputs, runInputs = new Map<string, Input>(), outputs } = material;
  refuseIf(done.length > MAX_ROUTINE_STEPS, `A routine has up to ${MAX_ROUTINE_STEPS} steps. Give "from" and "to".`);
  const parameters = parametersOf(material, done);
  const known = new Map<string, Input>([...runInputs, ...parameters.map((each): [string, Input] => [each.name, each])]);
  const values = new Map([...known].map(([name, { value }]) => [name, value]));
  const tabs = [...new Set(done.map(({ tab }) => tab))];
  const inTab = (step: RoutineStep, tab: string): RoutineStep => ({
    ...step,
    tab: tabs.indexOf(tab) > 0 ? tabs.indexOf(tab) + 1 : undefined,
  });

  const steps = done.flatMap((each, index) => {
    try {
      const step = stepOf(each, new StepWriter(parameters, index));
      return step ? [inTab(step, each.tab)] : [];
    } catch (error) {
      throw new Refusal('INVALID_ARGUMENT', `Step ${each.number} cannot be saved: ${Refusal.from(error).message}`);
    }
  });
  const used = new Set(steps.flatMap(namesInStep));
  for (const name of inputs.keys())
    refuseIf(
      !used.has(name),
      `No step has the value given for the input ${quote(name)}. Give it exactly as it was used.`,
    );

  for (const [name, value] of outputs?.values ?? []) {
    refuseIf(!InputName.safeParse(name).success, `${quote(name)} is no name for an output. Use letters, digits and _.`);
    refuseIf(used.has(name) || value.trim() === '', `The output ${quote(name)} needs a value, and a name of its own.`);
    const writer = new StepWriter(
      parameters.filter((each) => used.has(each.name)),
      done.length,
    );
    const { shown, tab } = outputs as NonNullable<Material['outputs']>;
    const step = readStepFor(name, value, shown, {
      write: (text) => writer.exactText(text),
      bind: (read) => bindStep(read, values),
    });
    steps.push(inTab(step, tab));
  }

  const secrets = [...known.values()].flatMap(({ hidden, value }) => (hidden ? value : []));
  const declared = [...known]
    .filter(([name]) => used.has(name))
    .map(([name, { value, hidden }]) => {
      const example = secrets.some((secret) => value.includes(secret)) ? undefined : value;
      return [name, hidden ? { hidden } : { example }];
    });
  const sites = new Set([...sitesOf(done, values), ...(outputs ? [originOf(outputs.shown.url)] : [])]);
  const parsed = Routine.safeParse({
    version: ROUTINE_FORMAT,
    browser: done[0]?.isInOwnBrowser ? 'own' : undefined,
    sites: [...sites],
    inputs: Object.fromEntries(declared),
    steps,
  });
  const [issue] = parsed.error?.issues ?? [];
  refuseIf(issue, `These steps make no routine (${issue?.path.join('.')}: ${issue?.message}). Give "from" and "to".`);
  return checkRoutine(parsed.data as Routine);
}
