import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { maskField, maskJson, maskLoose } from '../../../runtime/common/mask-data.ts';
import { type Body, MAX_BODY_CHARS } from '../../../runtime/protocol/developer-link.ts';

/** A body is masked whole before it is cut, and masking more than this would hold up Stop. */
export const MAX_READ_CHARS = 2 * MAX_BODY_CHARS;

export const TOO_LARGE: Body = { dropped: `larger than ${MAX_READ_CHARS} characters` };

const FORM = /^[\w.%[\]+*~-]{1,200}=[^&\s]*(&[\w.%[\]+*~-]{1,200}(=[^&\s]*)?)*$/;

const fieldLines = (fields: Iterable<[string, string | File]>): string =>
  JSON.stringify(
    [...fields].map(([name, value]) => [
      maskLoose(name),
      typeof value === 'string' ? maskField(name, value) : `(a file of type ${value.type || 'unknown'})`,
    ]),
  );

async function masked(text: string, type: string): Promise<string | undefined> {
  // The declared type is only a hint: pages send JSON as text/plain, and as a form.
  const json = maskJson(text.replace(/^\uFEFF|^\)\]\}',?\n/, ''));
  if (json !== undefined) return json;
  if (/urlencoded/i.test(type)) return FORM.test(text) ? fieldLines(new URLSearchParams(text)) : undefined;
  if (/^multipart\/form-data/i.test(type)) {
    const form = new Response(text, { headers: { 'content-type': type } }).formData();
    return form.then(fieldLines, () => undefined);
  }
  if (!/ndjson|jsonl/i.test(type)) return undefined;
  const lines = text
    .trim()
    .split('\n')
    .map((line) => maskJson(line));
  return lines.includes(undefined) ? undefined : lines.join('\n');
}

/** What may be kept of a body. Unless `raw`, that is only a shape whose secrets can be found: JSON or a form. */
export async function keepBody(text: string, type: string, raw: boolean): Promise<Body> {
  if (text.length > MAX_READ_CHARS) return TOO_LARGE;
  const kept = raw ? maskKnown(text) : await masked(text, type);
  if (kept === undefined) return { dropped: `${text.length} characters that are neither JSON nor a form` };
  return { text: kept.slice(0, MAX_BODY_CHARS).toWellFormed(), cut: kept.length > MAX_BODY_CHARS };
}
