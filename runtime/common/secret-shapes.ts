// What a secret looks like when no name announces it.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const WORD = /^(?:[A-Za-z][a-z]{0,17}(?:[A-Z][a-z]{2,17})*\d{0,4}|[A-Z]{1,12}\d{0,15}|\d{1,15}[A-Za-z]{0,4})?$/;

/** Whether it is ASCII that a program drew at random, unlike `getting-started`, `PageName2` or `ORD-2024-0042`. */
export function isGenerated(text: string): boolean {
  if (/[^!-~]/.test(text)) return false;
  return UUID.test(text) || text.split(/[^A-Za-z\d]/).some((piece) => !WORD.test(piece));
}

const ISSUED = /^(?:2[2-7]\d{14}|3[47]\d{13}|3[0689]\d{12}|4\d{12}|[3-6]\d{15,18}|(?:5[06-8]|6\d)\d{11,13})$/;

/** One in ten of any numbers passes the check digit, timestamps included, so it must also be one that a network issues. */
export function isCardNumber(number: string): boolean {
  if (!ISSUED.test(number)) return false;
  const digits = [...number].reverse().map(Number);
  const weighted = digits.map((digit, place) => (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit, 0) % 10 === 0;
}

interface Span {
  start: number;
  end: number;
}

/** The part of secretlint's rule interface that its scanners use. Its own runner is asynchronous and needs Node. */
interface Scanner {
  create(
    context: { createTranslator(): () => void; report(finding: { range: [number, number] }): void },
    options: { enableIDScanRule: boolean },
  ): { file(source: { content: string }): void };
}

let reported: Span[] = [];
let scanners: Array<ReturnType<Scanner['create']>> | undefined;

function createScanners(): Array<ReturnType<Scanner['create']>> {
  const context: Parameters<Scanner['create']>[0] = {
    createTranslator: () => () => undefined,
    report: ({ range: [start, end] }) => reported.push({ start, end }),
  };
  // The one rule that is no scanner lets a comment switch the others off, which a page must not be able to do.
  return rules
    .filter(({ meta }) => meta.type === 'scanner')
    .map((rule) => (rule as unknown as Scanner).create(context, { enableIDScanRule: true }));
}

/** Forms that no one vendor owns, and so are in no rule set: a JSON Web Token, and a prefix that itself says "key". */
const WEB_TOKEN = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/g;
const PREFIXED = /(?<![A-Za-z\d])(?:(?:[sr]k|gh[pousr]|xox[a-z]|whsec|(?:github_|gl)?pat|tskey)[-_]|AIza)([\w-]{12,})/g;

/** Where access keys lie in a run of text with no spaces, in order. The spans may overlap. */
export function keysIn(run: string): Span[] {
  scanners ??= createScanners();
  reported = [];
  for (const scanner of scanners) scanner.file({ content: run });
  // The rule set wants a key's exact length, and one that a page or a limit has cut short still gives most of it away.
  const prefixed = [...run.matchAll(PREFIXED)].filter(([, rest = '']) => isGenerated(rest));
  const others = [...run.matchAll(WEB_TOKEN), ...prefixed].map((match) => ({
    start: match.index,
    end: match.index + match[0].length,
  }));
  return [...reported, ...others].sort((one, other) => one.start - other.start);
}
