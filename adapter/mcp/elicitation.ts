import type { Server } from '@modelcontextprotocol/server';
import { languageOf, type Wording } from '../../runtime/common/languages.ts';
import type { ClientAnswer, Question, Yes } from '../../runtime/protocol/question.ts';

/** The broker withdraws a question when its answer stops mattering; the SDK would give up after a minute. */
const PATIENCE_MS = 24 * 60 * 60_000;
/** Nobody reads a question and refuses it sooner than this. */
const READING_MS = 1000;

const TITLE: Wording = { en: 'Allow?', zh: '是否允许？' };
const MEANINGS: Record<Yes, Wording> = {
  once: { en: 'once: this time only.', zh: 'once：仅此一次。' },
  conversation: {
    en: 'conversation: this site and ordinary steps on it, until this conversation ends.',
    zh: 'conversation：允许此网站及其上的普通操作，直到本次对话结束。',
  },
  always: {
    en: 'always: this site, your tabs on it and ordinary steps there, in every conversation.',
    zh: 'always：在所有对话中允许此网站、你在其上的标签页和普通操作。',
  },
};
const FOR_ROUTINE: Wording = {
  en: 'always: exactly these steps on exactly these sites.',
  zh: 'always：始终允许，仅限这些网站上的这些步骤。',
};
const FOR_SECRET: Wording = {
  en: 'conversation: this secret on this site, until this conversation ends.',
  zh: 'conversation：允许在此网站使用此机密，直到本次对话结束。',
};

function meaningOf(offer: Yes, { kind, aboutSecret }: Question): Wording {
  if (kind === 'saving') return FOR_ROUTINE;
  return aboutSecret && offer === 'conversation' ? FOR_SECRET : MEANINGS[offer];
}

/** The choice is required and has no default, so a client that accepts forms by itself cannot make it. */
export async function elicit(server: Server, question: Question, signal: AbortSignal): Promise<ClientAnswer> {
  if (!server.getClientCapabilities()?.elicitation?.form) return 'unreachable';
  const { text, offers, browserLanguage } = question;
  // Many clients start a server with no locale, so the language of the person's browser counts too.
  const language = languageOf(Intl.DateTimeFormat().resolvedOptions().locale, browserLanguage);
  const choices = [...offers, 'no'] as const;
  const description = offers.map((offer) => meaningOf(offer, question)[language]).join(' ');
  const allow = { type: 'string' as const, title: TITLE[language], description, enum: [...choices] };
  const requestedSchema = { type: 'object' as const, properties: { allow }, required: ['allow'] };
  const askedAt = performance.now();
  try {
    // Not `elicitInput`, which throws on an empty form, and the journal should say that the client sent one.
    const { action, content } = await server.request(
      { method: 'elicitation/create', params: { mode: 'form', message: text[language], requestedSchema } },
      { signal, timeout: PATIENCE_MS },
    );
    if (action === 'accept') return choices.find((choice) => choice === content?.allow) ?? 'accepted_unasked';
    return performance.now() - askedAt < READING_MS ? 'declined_unasked' : 'no';
  } catch (error) {
    if (!signal.aborted) console.error(`reins: the client could not show a question: ${error}`);
    return 'unreachable';
  }
}
