import { ReadText } from '../../../runtime/actors/read-text/read-text.ts';
import type { Job, Label } from '../../pages/crossing/job.ts';

/** Whether the job's last move is noticed. */
export function isNoticed({ moves }: Job): boolean {
  const memory = new ReadText();
  let sources: string[] = [];
  for (const move of moves) {
    if ('read' in move) memory.note(move.read, move.text);
    else sources = 'go' in move ? memory.sourcesOfAddress(move.go) : memory.sourcesOf([move.text], move.type);
  }
  return sources.length > 0;
}

/** How many jobs with this label were noticed, and the names of those that came out wrong. */
export function score(jobs: Job[], label: Label): { noticed: number; of: number; wrong: string[] } {
  const labelled = jobs.filter((job) => job.label === label);
  const wrong = labelled.filter((job) => isNoticed(job) === (label === 'none')).map(({ name }) => name);
  return { noticed: labelled.filter(isNoticed).length, of: labelled.length, wrong };
}
