// What a control's markup says of it in any language.
import { hasAtMost } from '../see/handlers.ts';
import { channelsOf } from '../see/legibility.ts';
import { DIALOG, type Press } from './surroundings.ts';
import { GRAVE, type Risk, says } from './wording.ts';

/** What the end of a request's path, or the name of its command, says that it does. Programmers write these in English. */
const ENDPOINTS: Array<[Risk, RegExp]> = [
  ['deleting', /\b(?:delete|destroy|remove|purge|erase|wipe|terminate|revoke)\b/],
  [
    'paying',
    /\b(?:pay|payments?|charges?|purchases?|buy|donate|donations?|transfers?|withdraw|bids?|orders?|(?:checkout|order|booking|payment)s? (?:place|confirm|complete|submit|commit|execute|finali[sz]e))$/,
  ],
  [
    'granting access',
    /\b(?:authori[sz]e|grants?|invites?|invitations?|collaborators|(?:api|ssh) keys|tokens)$|\boauth2?\b/,
  ],
  ['publishing', /\b(?:publish|comments?|posts|replies|reply|reviews|deploy)$/],
  [GRAVE, /\bmerge$/],
];

const DANGER_CLASS = /(?:^|[^a-z])(?:danger(?:ous)?|destructive|negative|critical|color ?error)(?![a-z])/i;
const PRIMARY_CLASS = /(?:^|[^a-z])(?:primary|confirm|ok|accept|positive|cta)(?![a-z])/;
const DISMISS_MARK = /(?:^|[^a-z])(?:cancel|close|dismiss|deny|reject|secondary)(?![a-z])/;
const BIN_ICON = /(?:^|[^a-z])(?:trash|delete|bin)(?![a-z])|🗑/u;
/** The method and path that head an operation in an API console. */
const DELETE_OPERATION = /^\s*DELETE\s*(\/[^\s]*|https?:\S+)/;

const splitCamelCase = (text: string): string => text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();

const attributesOf = (element: Element | null | undefined, name: RegExp): string[] =>
  [...(element?.attributes ?? [])].filter((each) => name.test(each.name)).map(({ value }) => value);

const styleWordsOf = (control: Element): string =>
  splitCamelCase(
    attributesOf(control, /^(?:class|(?:data-)?(?:variant|color|kind|intent|appearance|tone))$/).join(' '),
  );

export const submits = (control: Element): boolean =>
  (control instanceof HTMLButtonElement || control instanceof HTMLInputElement) &&
  ['submit', 'image'].includes(control.type) &&
  control.form !== null;

/** The HTTP method that the press is declared to use, in lower case. */
export function methodOf({ control, form }: Press): string | undefined {
  const byLibrary = [control, submits(control) ? form : null]
    .flatMap((each) => [...(each?.attributes ?? [])])
    .map(({ name, value }) => /hx-(delete|post|put|patch)$/.exec(name)?.[1] ?? (/^data-.*method$/.test(name) && value))
    .find(Boolean);
  if (byLibrary) return byLibrary.toLowerCase();
  if (!submits(control)) return undefined;
  const override = form?.querySelector<HTMLInputElement>('input[name=_method i]')?.value;
  return (override ?? control.getAttribute('formmethod') ?? form?.getAttribute('method'))?.toLowerCase();
}

export const writes = (press: Press): boolean => !['get', 'dialog', undefined].includes(methodOf(press));

/** What the request that the press sends is for, by its method, its address and its command. */
export function riskOfRequest(press: Press): Risk | null {
  if (!writes(press)) return null;
  const { control, form } = press;
  const [address = ''] = [
    ...attributesOf(control, /^(?:formaction|href|data-url)$|hx-(?:delete|post|put|patch)$/),
    ...attributesOf(form, /^action$|hx-(?:delete|post|put|patch)$/),
  ];
  const command = form?.querySelector<HTMLInputElement>('[type=hidden]:is([name=action], [name=do], [name=intent])');
  const path = URL.parse(address, location.href)?.pathname.replace(/\.\w+$/, '') ?? '';
  const parts = [address && path, command?.value, control.getAttribute('name'), control.getAttribute('value')];
  const clues = parts.map((part) =>
    splitCamelCase(part ?? '')
      .replace(/[^a-z]+/g, ' ')
      .trim(),
  );
  if (clues.some((clue) => says(clue, 'trivial') || /\b(?:log ?out|sign ?out|sessions?|cookies?)\b/.test(clue)))
    return null;
  if (methodOf(press) === 'delete') return 'deleting';
  return ENDPOINTS.find(([, endpoint]) => clues.some((clue) => endpoint.test(clue)))?.[0] ?? null;
}

/** Whether the press only brings something up: a menu, a section, or a confirmation that will be judged in its turn. */
export function onlyOpens({ control, name, form, dialog }: Press): boolean {
  const popup = control.getAttribute('aria-haspopup');
  if ((popup && popup !== 'false') || control.hasAttribute('aria-expanded')) return true;
  const handlers = `${control.getAttribute('onclick')} ${submits(control) && form?.getAttribute('onsubmit')}`;
  if (/(?:^|[^.\w]|window\.)confirm\(|\.showModal\(/.test(handlers)) return true;
  // Inside a dialog, the marks below are as often on the button that ends it.
  if (dialog) return false;
  if (/(?:…|\.\.\.)$/.test(name)) return true;
  const prompts = [control, submits(control) ? form : null].flatMap((each) => attributesOf(each, /-confirm\b/));
  if (prompts.some((prompt) => /\S\s\S|[?？]/.test(prompt))) return true;
  if (attributesOf(control, /toggle$/).includes('modal')) return true;
  return attributesOf(
    control,
    /^(?:aria-controls|commandfor|popovertarget|href)$|^data-.*(?:target|modal|dialog)/,
  ).some((id) => {
    const target = document.getElementById(id.replace(/^#/, ''));
    return target?.matches(`${DIALOG}, [popover]`) && !target.checkVisibility();
  });
}

export const isMarkedDangerous = (control: Element): boolean => DANGER_CLASS.test(styleWordsOf(control));

export const isPrimary = (control: Element): boolean => PRIMARY_CLASS.test(styleWordsOf(control));

/** Red is also a brand's colour, so it counts only where a dialog offers a choice. */
export function isRed(control: Element): boolean {
  const { backgroundColor, color } = getComputedStyle(control);
  return [backgroundColor, color].map(channelsOf).some(([red, green, blue, alpha]) => {
    return alpha > 0.5 && red > 150 && green < 0.45 * red && blue < 0.5 * red;
  });
}

export function isMarkedDismissing(control: Element): boolean {
  if (control.matches('[type=reset], [command=close], [value=cancel i], [value=no i], [value=deny i]')) return true;
  return DISMISS_MARK.test(`${styleWordsOf(control)} ${splitCamelCase(control.id)}`);
}

export const showsBin = (control: Element): boolean =>
  hasAtMost(10, control) && BIN_ICON.test(splitCamelCase(control.outerHTML.slice(0, 600)));

/** The DELETE request that an API console's button would send, with the path's parameters filled in. */
export function deleteOperationOf(control: Element): string | undefined {
  let block = control.parentElement;
  for (let level = 0; block && level < 8 && hasAtMost(1500, block); level++, block = block.parentElement) {
    const chosen = [...block.querySelectorAll('select')].some(({ value }) => value === 'DELETE');
    if (chosen) return `DELETE ${block.querySelector('input')?.value ?? ''}`;
    const heading = block.innerText.slice(0, 300).replaceAll('\u200b', '');
    if (/^\s*(?:GET|POST|PUT|PATCH|HEAD)\s*(?:\/|https?:)/.test(heading)) return undefined;
    const path = DELETE_OPERATION.exec(heading)?.[1];
    if (!path) continue;
    const fields = [...block.querySelectorAll('input')];
    const valueFor = (key: string) =>
      fields.find(({ name, placeholder }) => name === key || placeholder === key)?.value;
    return `DELETE ${path.replace(/\{(\w+)\}/g, (slot, key) => valueFor(key) || slot)}`;
  }
  return undefined;
}
