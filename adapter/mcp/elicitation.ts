import type { Server } from '@modelcontextprotocol/server';
import type { ClientAnswer, Question, Yes } from '../../runtime/protocol/question.ts';

/** The broker withdraws a question when its answer stops mattering; the SDK would give up after a minute. */
const PATIENCE_MS = 24 * 60 * 60_000;
/** Nobody reads a question and refuses it sooner than this. */
const READING_MS = 1000;

const MEANINGS: Record<Yes, string> = {
  once: 'once: this time only.',
  conversation: 'conversation: this site and ordinary steps on it, until this conversation ends.',
  always: 'always: the same, and the site stays allowed.',
};

/** The choice is required and has no default, so a client that accepts forms by itself cannot make it. */
export async function elicit(server: Server, { text, offers }: Question, signal: AbortSignal): Promise<ClientAnswer> {
  if (!server.getClientCapabilities()?.elicitation?.form) return 'unreachable';
  const choices = [...offers, 'no'] as const;
  const description = offers.map((offer) => MEANINGS[offer]).join(' ');
  const allow = { type: 'string' as const, title: 'Allow?', description, enum: [...choices] };
  const requestedSchema = { type: 'object' as const, properties: { allow }, required: ['allow'] };
  const askedAt = performance.now();
  try {
    // Not `elicitInput`, which throws on an empty form, and the journal should say that the client sent one.
    const { action, content } = await server.request(
      { method: 'elicitation/create', params: { mode: 'form', message: text, requestedSchema } },
      { signal, timeout: PATIENCE_MS },
    );
    if (action === 'accept') return choices.find((choice) => choice === content?.allow) ?? 'accepted_unasked';
    return performance.now() - askedAt < READING_MS ? 'declined_unasked' : 'no';
  } catch (error) {
    if (!signal.aborted) console.error(`reins: the client could not show a question: ${error}`);
    return 'unreachable';
  }
}
