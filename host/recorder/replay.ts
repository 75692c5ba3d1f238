import { stateName } from '../../runtime/journal/actors.ts';
import { JournalReader } from '../../runtime/journal/reader.ts';
import { type ReplayReport, replay } from '../../runtime/journal/replay.ts';
import { explain, stateAt } from '../../runtime/journal/review.ts';
import { sentence } from '../../runtime/journal/sentences.ts';
import { duration, type Story } from '../../runtime/journal/story.ts';
import { sourcePath } from './source.ts';
import { clockTime, print } from './text.ts';

interface Options {
  json?: boolean;
  at?: number;
  explain?: string;
}

/** The whole history is checked whatever else is asked, because an answer from an altered one is worth little. */
export async function runReplay(file: string | undefined, options: Options): Promise<void> {
  const path = sourcePath(file);
  const state = options.at === undefined ? undefined : stateAt(new JournalReader(path).all(), options.at);
  const story = options.explain === undefined ? undefined : explain(new JournalReader(path).all(), options.explain);
  const report = replay(new JournalReader(path).all());
  if (report.divergences + report.violations > 0) process.exitCode = 1;
  if (options.json) return print([JSON.stringify({ ...report, state, story })]);
  await print([...(state ? stateLines(state) : []), ...(story ? storyLines(story) : []), ...reportLines(report)]);
}

function stateLines({ event, actors }: ReturnType<typeof stateAt>): string[] {
  return [
    `After step ${event.seq}, at ${clockTime(event.at)}. ${event.actor}: ${sentence(event)}`,
    ...Object.entries(actors).flatMap(([actor, { value, context }]) => [
      `  ${actor}  ${stateName(value)}`,
      `    ${JSON.stringify(context)}`,
    ]),
    '',
  ];
}

function storyLines({ actor, title, facts, sentences, durations }: Story): string[] {
  const times = durations.map(({ state, ms }) => `${duration(ms)} ${state}`).join('; ');
  return [
    `${actor}: ${title}`,
    ...facts.map(({ label, text }) => `  ${label.padEnd(13)}${text}`),
    ...(times ? [`  ${'Time'.padEnd(13)}${times}`] : []),
    '',
    ...sentences.map(({ seq, at, text }) => `${String(seq).padStart(6)}  ${clockTime(at)}  ${text}`),
    '',
  ];
}

function reportLines({ events, divergences, violations, findings }: ReplayReport): string[] {
  const unlisted = divergences + violations - findings.filter(({ kind }) => kind !== 'note').length;
  const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;
  return [
    ...findings.map(({ kind, seq, message }) => `${kind} at seq ${seq}: ${message}`),
    ...(unlisted > 0 ? [`and ${unlisted} more.`] : []),
    `Replayed ${count(events, 'event')}: ${count(divergences, 'divergence')}, ${count(violations, 'violation')}.`,
  ];
}
