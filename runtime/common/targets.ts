import { quote } from './quote.ts';
import { Refusal } from './refusal.ts';

/** A target as a model writes it, before its ref is looked up. */
export type TargetText =
  | { by: 'ref'; ref: string }
  | { by: 'point'; x: number; y: number }
  | { by: 'role'; role: string; name?: string }
  | { by: 'text' | 'label' | 'css'; value: string };

/** Takes off one pair of quotes, which models often add. */
function unquote(text: string): string {
  if (/^'.*'$/s.test(text)) return text.slice(1, -1);
  if (!/^".*"$/s.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1);
  }
}

/** The ways in which models give a role and a name: ours, Playwright's, and as an observation shows them. */
const BY_ROLE = [
  /^role\s*=\s*([a-z-]+)\s*\[name\s*=\s*("[^"]*"|'[^']*'|[^"'[\]]+)\]$/is,
  /^role\s*=\s*([a-z-]+)(?:\s+(.+))?$/is,
  /^(?!text |label |css )([a-z-]+) ("(?:[^"\\]|\\.)*")$/is,
];
/** A whole line of an observation. A ref inside the quotes is a part of the name. */
const OBSERVED_LINE = /^[a-z-]+ "(?:[^"\\]|\\.)*" \[(e\d+)\]$/is;

export function parseTarget(written: string): TargetText {
  const text = written.trim();
  const ref = /^\[?(?:ref=|@)?(e\d+)\]?$/i.exec(text)?.[1] ?? OBSERVED_LINE.exec(text)?.[1];
  if (ref) return { by: 'ref', ref: ref.toLowerCase() };
  const point = /^\(?(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\)?$/.exec(text);
  if (point) return { by: 'point', x: Number(point[1]), y: Number(point[2]) };
  const [, role, name] = BY_ROLE.map((form) => form.exec(text)).find(Boolean) ?? [];
  if (role) return { by: 'role', role: role.toLowerCase(), ...(name && { name: unquote(name) }) };
  const [, kind, rest] = /^(text|label|css)\s*=\s*(.+)$/is.exec(text) ?? [];
  const by = kind?.toLowerCase() as 'text' | 'label' | 'css' | undefined;
  const value = by === 'css' ? rest : unquote(rest ?? '').trim();
  if (by && value) return { by, value };
  throw new Refusal(
    'INVALID_ARGUMENT',
    `${quote(written)} is not a target. Use a ref (e7), text=…, label=…, role=button "Save", css=… or a point (120,340).`,
  );
}
