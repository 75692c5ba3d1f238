// Many sites turn a write down with status 200, or over a socket, and say so in the body.

type Fields = Record<string, unknown>;

const FAILED_STATUS = /^(?:err(?:or)?|fail(?:ed|ure)?|nok|rejected|denied|forbidden|unauthorized|invalid)$/i;
/** An answer with one of these is a record, whose `status` or `error` is what was stored. */
const RECORD_KEYS = ['createdAt', 'created_at', 'updatedAt', 'updated_at', 'name', 'title'];

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function hasContent(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(hasContent);
  return Boolean(value) && !/^(?:0|ok|none|null|false|success)$/i.test(String(value));
}

function saysNo(answer: Fields): boolean {
  const { ok, success, status, result, type, code, statusCode, error, errors, userErrors, errcode } = answer;
  if (ok === false || success === false) return true;
  if (ok === true || success === true || RECORD_KEYS.some((key) => key in answer)) return false;
  return (
    [status, result, type].some((word) => typeof word === 'string' && FAILED_STATUS.test(word)) ||
    [status, code, statusCode].some((number) => typeof number === 'number' && number >= 400 && number < 600) ||
    [error, errors, userErrors, errcode].some(hasContent)
  );
}

function messageIn(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return messageIn(value[0]);
  if (!isFields(value)) return '';
  const { message, msg, errmsg, errorMessage, reason, detail, error, errors, userErrors } = value;
  return (
    [message, msg, errmsg, errorMessage, reason, detail, error, errors, userErrors].map(messageIn).find(Boolean) ?? ''
  );
}

/** The answer itself, those of a batch or a socket's frame, and those of GraphQL's mutations. */
function answersIn(text: string): Fields[] {
  let parsed: unknown;
  try {
    // Socket protocols put a number in front of their JSON.
    parsed = JSON.parse(text.replace(/^\d+(?=[[{])/, ''));
  } catch {
    // It is not JSON, so only the page can tell what it means.
    return [];
  }
  const answers = (Array.isArray(parsed) && parsed.length <= 5 ? parsed : [parsed]).filter(isFields);
  const mutations = answers.flatMap(({ data }) => (isFields(data) ? Object.values(data).filter(isFields) : []));
  return [...answers, ...mutations.filter((each) => 'userErrors' in each || 'errors' in each)];
}

/** Whether a body turns the write down, and the site's own reason if it gives one. */
export function readAnswer(text: string): { refused: boolean; reason: string } {
  const answers = answersIn(text);
  const refusal = answers.find(saysNo);
  return { refused: refusal !== undefined, reason: messageIn(refusal ?? answers[0]) };
}
