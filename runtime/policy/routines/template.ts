// The texts of a routine's steps. `{{name}}` stands for an input, and `{{{{` for two plain braces.
import type { Meaning } from '../../protocol/meaning.ts';
import type { RoutineStep } from '../../protocol/routine.ts';

/** In an address, `{{name|path}}` keeps the value's slashes. */
const PLACEHOLDER = /\{\{\{\{|\{\{\s*([^{}|]+?)\s*(\|\s*path\s*)?\}\}/g;

export const literal = (text: string): string => text.replaceAll('{{', '{{{{');
export const placeholder = (name: string): string => `{{${name}}}`;

export const namesIn = (template: string): string[] =>
  [...template.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);

export type Part = string | { name: string; isPath: boolean };

export function partsOf(template: string): Part[] {
  const parts: Part[] = [];
  let done = 0;
  for (const { 0: whole, 1: name, 2: path, index } of template.matchAll(PLACEHOLDER)) {
    parts.push(template.slice(done, index), name === undefined ? '{{' : { name, isPath: path !== undefined });
    done = index + whole.length;
  }
  return [...parts, template.slice(done)].filter((part) => part !== '');
}

/** The input's name, if the text is nothing but one input. */
export function soleNameIn(template: string): string | undefined {
  const [part, ...rest] = partsOf(template);
  return typeof part === 'object' && rest.length === 0 ? part.name : undefined;
}

/** What a text is for, which decides how a value goes into it. */
export type Use = 'value' | 'target' | 'address' | 'shown text' | 'part of address' | 'pattern';

type Rewrite = (text: string, use: Use) => string;

const ifAny = (text: string | undefined, use: Use, rewrite: Rewrite): string | undefined =>
  text === undefined ? undefined : rewrite(text, use);

function rewriteMeaning<Some extends Meaning | undefined>(meaning: Some, rewrite: Rewrite): Some {
  if (!meaning) return meaning;
  const one = (text: string): string => rewrite(text, 'target');
  const optional = (text: string | undefined): string | undefined => ifAny(text, 'target', rewrite);
  const { name, row, mentions, dialog, group, heading, section } = meaning;
  return {
    ...meaning,
    name: one(name),
    row: row?.map(one),
    mentions: mentions?.map(one),
    dialog: optional(dialog),
    group: optional(group),
    heading: optional(heading),
    section: optional(section),
  };
}

function rewriteCondition<Condition extends { text?: string; gone?: string; url?: string }>(
  condition: Condition,
  rewrite: Rewrite,
): Condition {
  return {
    ...condition,
    text: ifAny(condition.text, 'shown text', rewrite),
    gone: ifAny(condition.gone, 'shown text', rewrite),
    url: ifAny(condition.url, 'part of address', rewrite),
  };
}

/** The step with each text that may hold an input rewritten. */
export function rewriteStep(step: RoutineStep, rewrite: Rewrite): RoutineStep {
  switch (step.action) {
    case 'navigate':
      return { ...step, url: rewrite(step.url, 'address') };
    case 'wait':
      return rewriteCondition(step, rewrite);
    case 'handoff':
      return { ...step, reason: rewrite(step.reason, 'shown text') };
    case 'read':
      return { ...step, pattern: rewrite(step.pattern, 'pattern') };
    case 'table':
      return { ...step, file: rewrite(step.file, 'value') };
    default: {
      const { target, focus, to, value, text, expect } = step;
      return {
        ...step,
        target: rewriteMeaning(target, rewrite),
        focus: focus && { ...focus, name: rewrite(focus.name, 'target') },
        to: rewriteMeaning(to, rewrite),
        value: Array.isArray(value) ? value.map((each) => rewrite(each, 'value')) : ifAny(value, 'value', rewrite),
        text: ifAny(text, 'value', rewrite),
        expect: expect && rewriteCondition(expect, rewrite),
      };
    }
  }
}

export function namesInStep(step: RoutineStep): string[] {
  const names: string[] = [];
  rewriteStep(step, (text) => {
    names.push(...namesIn(text));
    return text;
  });
  return names;
}

/** Capitals, spaces, dashes and underscores are spelling: "First name" is `first_name`. */
export const foldName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
