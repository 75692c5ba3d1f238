import type { ActorSystem } from '../actors/actor-system.ts';
import { logFailure } from '../common/log.ts';
import type { ListedRoutine, RoutineStore } from '../policy/routines/store.ts';
import type { RoutineInPopup } from '../protocol/person-link.ts';

function inPopup(listed: ListedRoutine): RoutineInPopup {
  if ('fault' in listed) return { name: listed.name, steps: 0, sites: [], state: 'unreadable' };
  const { name, routine, isApproved } = listed;
  return { name, steps: routine.steps.length, sites: routine.sites, state: isApproved ? 'approved' : 'unapproved' };
}

/** The routines as the popup lists them. The files are read when they may have changed, and not at each step. */
export class PopupRoutines {
  readonly #store: RoutineStore;
  readonly #system: ActorSystem;
  #saved: RoutineInPopup[] = [];

  constructor(store: RoutineStore, system: ActorSystem) {
    this.#store = store;
    this.#system = system;
  }

  get all(): RoutineInPopup[] {
    const runs = this.#system.all('run').map(([, { context }]) => context);
    return this.#saved.map((routine) => {
      const run = runs.find((each) => each.routine === routine.name);
      return run ? { ...routine, run: { step: run.done + 1, row: run.row, rows: run.rows } } : routine;
    });
  }

  refresh(): void {
    try {
      this.#saved = this.#store.list().map(inPopup);
    } catch (error) {
      logFailure('list the routines')(error);
    }
  }
}
