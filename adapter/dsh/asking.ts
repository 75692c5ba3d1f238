import type { Answer, Question } from '../../runtime/protocol/question.ts';
import { showsApprovals } from './compat.ts';
import { isSubagent } from './conversations.ts';
import type { Agent, Context, Execution } from './services.ts';

const APPROVAL_ANSWERS: Record<string, Answer> = { 'allowed-once': 'once', rejected: 'no', cancelled: 'no' };
const CHOICES: { label: string; answer: Answer }[] = [
  { label: 'Allow once', answer: 'once' },
  { label: 'Allow for this conversation', answer: 'conversation' },
  { label: 'Always allow', answer: 'always' },
  { label: 'Reject', answer: 'no' },
];

/** Carries the broker's question to the person. `unreachable` passes it on to the extension. */
export async function askInDsh(
  context: Context,
  { agent, name, callId }: Execution & { agent: Agent },
  question: Question,
  signal: AbortSignal,
): Promise<Answer> {
  if (isSubagent(agent.session)) return 'unreachable';
  const approval = context.get('approval');
  if (!approval || !showsApprovals(approval, agent.session)) return askByCard(context, agent, question, signal);
  const outcome = await approval
    .request({ agent, toolName: name, callId, reason: question.text, signal })
    // It throws once the turn has ended.
    .catch(() => 'cancelled');
  return APPROVAL_ANSWERS[outcome] ?? 'unreachable';
}

async function askByCard(context: Context, agent: Agent, question: Question, signal: AbortSignal): Promise<Answer> {
  const cards = context.get('userQuestions');
  if (!cards) return 'unreachable';
  const choices = CHOICES.filter(({ answer }) => answer === 'no' || question.offers.some((offer) => offer === answer));
  const options = choices.map(({ label }) => ({ label }));
  try {
    // Not in `detail`, which DSH renders as Markdown: the question quotes a page's words.
    const questions = [{ id: 'reins', header: 'Reins', question: question.text, options }];
    const { answers } = await cards.ask({ agent, signal, questions });
    return choices.find(({ label }) => answers[0]?.selected[0] === label)?.answer ?? 'no';
  } catch (error) {
    const dismissed = (error as { code?: string } | undefined)?.code === 'ASK_CANCELLED';
    return dismissed || signal.aborted ? 'no' : 'unreachable';
  }
}
