// How a step reads in a question: as a person would say it, with no ref and no selector.
import { inEachLanguage, type Wording } from '../../common/languages.ts';
import { quote } from '../../common/quote.ts';
import { parseTarget } from '../../common/targets.ts';
import { type ActionName, actions } from '../../protocol/actions/step.ts';

/** A target as the model wrote it, and the element that it was found to be. */
export interface Aim {
  written?: string;
  element?: { role: string; name: string } | null;
}

const BY_ROLE: Record<string, Wording> = {
  button: { en: 'an unnamed button', zh: '一个没有名称的按钮' },
  link: { en: 'an unnamed link', zh: '一个没有名称的链接' },
  textbox: { en: 'an unnamed field', zh: '一个没有名称的输入框' },
  checkbox: { en: 'an unnamed box', zh: '一个没有名称的复选框' },
  combobox: { en: 'an unnamed list', zh: '一个没有名称的列表' },
};
const UNNAMED: Wording = { en: 'an unnamed part of the page', zh: '页面上一处没有名称的内容' };
const NOT_FOUND: Wording = { en: 'something not found on the page yet', zh: '页面上尚未找到的内容' };
const PAGE: Wording = { en: 'the page', zh: '页面' };

const named = (name: string): Wording => ({ en: quote(name, 80), zh: ` ${quote(name, 80)} ` });

function nameOf({ written, element }: Aim): Wording {
  if (element) return element.name ? named(element.name) : (BY_ROLE[element.role] ?? UNNAMED);
  if (!written) return PAGE;
  const target = parseTarget(written);
  if (target.by === 'text' || target.by === 'label') return named(target.value);
  return target.by === 'role' && target.name ? named(target.name) : NOT_FOUND;
}

/** Such as: untick "Newsletter". `values` holds only what a question may show. */
export function sayStep(action: ActionName, values: string[], target: Aim, to: Aim = {}): Wording {
  const { wording, wordingByChoice } = actions[action];
  const template = wordingByChoice?.[values[0] ?? ''] ?? wording;
  const value = values.map((each) => quote(each, 200)).join(', ');
  return inEachLanguage((language) => {
    const parts = { target: nameOf(target)[language], to: nameOf(to)[language], value };
    return template[language].replace(/\{(target|to|value)\}/g, (_, part: keyof typeof parts) => parts[part]).trim();
  });
}
