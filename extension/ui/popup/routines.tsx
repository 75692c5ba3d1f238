import { useState } from 'preact/hooks';
import type { RoutineInPopup } from '../../../runtime/protocol/person-link.ts';
import { words } from '../popup-text.ts';
import { List, type SectionProps } from './sections.tsx';

function stateOf({ steps, sites, state, run }: RoutineInPopup): string {
  if (run)
    return [run.rows && words.routineRow(run.row ?? 0, run.rows), words.routineStep(run.step, steps)]
      .filter(Boolean)
      .join(' · ');
  if (state === 'unreadable') return words.routineStates.unreadable;
  const hosts = sites.map((site) => new URL(site).host).join(', ');
  return [state === 'unapproved' && words.routineStates.unapproved, words.routineSteps(steps), hosts]
    .filter(Boolean)
    .join(' · ');
}

/** Dropping a routine deletes its file, so it takes a second press. */
function Routine({ routine, send }: { routine: RoutineInPopup } & Pick<SectionProps, 'send'>) {
  const [isAsking, setAsking] = useState(false);
  const { name, steps, run } = routine;
  return (
    <li>
      <div class="grow">
        <p class="line">{name}</p>
        <p class="soft line">{stateOf(routine)}</p>
        {run && (
          <progress aria-label={name} max={(run.rows ?? 1) * steps} value={((run.row ?? 1) - 1) * steps + run.step} />
        )}
      </div>
      {isAsking && (
        <button type="button" class="danger" onClick={() => send({ order: 'dropRoutine', name })}>
          {words.drop}
        </button>
      )}
      <button
        type="button"
        class="plain remove"
        aria-label={isAsking ? words.keepRoutine(name) : words.dropRoutine(name)}
        onClick={() => setAsking(!isAsking)}
      >
        ×
      </button>
    </li>
  );
}

export function Routines({ view, send }: SectionProps) {
  return (
    <List title={words.routines}>
      {view.routines.map((routine) => (
        <Routine key={routine.name} routine={routine} send={send} />
      ))}
    </List>
  );
}
