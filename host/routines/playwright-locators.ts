// A routine's texts, targets and conditions as Playwright expressions. Every text goes in as a string literal, since
// much of it came from a page.
import { escapeForPattern } from '../../runtime/common/whole-words.ts';
import { partsOf } from '../../runtime/policy/routines/template.ts';
import type { Meaning } from '../../runtime/protocol/meaning.ts';
import type { InputStep } from '../../runtime/protocol/routine.ts';

export const string = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;
export const inputOf = (name: string): string =>
  /^[a-z_]\w*$/i.test(name) ? `values.${name}` : `values[${string(name)}]`;
export const variableFor = (prefix: string, name: string): string =>
  `${prefix}_${name.toUpperCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`;

/** An expression for a text with its inputs filled in. */
export function text(template: string, plain = string, input = (value: string, _isPath: boolean) => value): string {
  const parts = partsOf(template).map((part) =>
    typeof part === 'string' ? plain(part) : input(inputOf(part.name), part.isPath),
  );
  return parts.join(' + ') || "''";
}

const addressPattern = (url: string): string =>
  `new RegExp(${text(
    url,
    (part) => string(part.split('*').map(escapeForPattern).join('.*')),
    () => "'.*'",
  )})`;

const PLAIN_ROLES = ['clickable', 'generic', 'paragraph', 'listitem'];

function ownLocator(scope: string, { role, name, selector, counted }: Meaning): string {
  if (name === '' && selector) return `${scope}.locator(${string(selector)})`;
  if (PLAIN_ROLES.includes(role)) return `${scope}.getByText(${text(name)}, { exact: true })`;
  const named = name === '' ? '' : `, { name: ${text(name)}${counted ? '' : ', exact: true'} }`;
  return `${scope}.getByRole(${string(role === 'image' ? 'img' : role)}${named})`;
}

export function locator(page: string, meaning: Meaning): string {
  const { row = [], mentions = [], dialog, group, heading, selector, framed, role, name } = meaning;
  const root = framed ? `${page}.frameLocator('iframe')` : page;
  let scope = root;
  if (dialog !== undefined) scope = `${scope}.getByRole('dialog').or(${scope}.getByRole('alertdialog'))`;
  if (group !== undefined) {
    const named = `{ name: ${text(group)}, exact: true }`;
    scope = `${scope}.getByRole('group', ${named}).or(${scope}.getByRole('radiogroup', ${named}))`;
  }
  const [words] = [
    ...[...row, ...(heading === undefined ? [] : [heading])].map(
      (cell) => `${root}.getByText(${text(cell)}, { exact: true })`,
    ),
    ...mentions.map((mention) => `${root}.getByText(${text(mention)})`),
  ];
  // A name that Reins took from the words beside a field is no name to Playwright.
  const either = (within: string): string =>
    selector && name !== '' && !PLAIN_ROLES.includes(role)
      ? `${within}.locator(${string(selector)}).and(${ownLocator(root, meaning)}.or(${root}.getByRole(${string(role)}, { name: /^$/ })))`
      : ownLocator(within, meaning);
  // The row may be inside the dialog or group, or around it.
  const near = words && either(`around(${root}, ${words}, ${either(root)})`);
  const found = near ? near + (scope === root ? '' : `.and(${either(scope)})`) : either(scope);
  // Links that read alike lead to the same place, or the routine would not have run.
  return role === 'link' ? `${found}.first()` : found;
}

export function assertions(page: string, { text: shown, gone, url }: NonNullable<InputStep['expect']>): string[] {
  const visible = (words: string): string => `${page}.getByText(${text(words)}).filter({ visible: true })`;
  return [
    shown && `await expect(${visible(shown)}.first()).toBeVisible();`,
    gone && `await expect(${visible(gone)}).toHaveCount(0);`,
    url && `await expect(${page}).toHaveURL(${addressPattern(url)});`,
  ].filter((line): line is string => Boolean(line));
}
