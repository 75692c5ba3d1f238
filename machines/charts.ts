import { ActionEvent, ActionInput, actionMachine } from './action.ts';
import { BrowserEvent, BrowserInput, browserMachine } from './browser.ts';
import { GrantEvent, GrantInput, grantMachine } from './grant.ts';
import { LeaseEvent, LeaseInput, leaseMachine } from './lease.ts';
import { QuestionEvent, QuestionInput, questionMachine } from './question.ts';
import { RunEvent, RunInput, runMachine } from './run.ts';
import { ScopeEvent, ScopeInput, scopeMachine } from './scope.ts';

export const charts = {
  scope: { machine: scopeMachine, input: ScopeInput, event: ScopeEvent },
  lease: { machine: leaseMachine, input: LeaseInput, event: LeaseEvent },
  action: { machine: actionMachine, input: ActionInput, event: ActionEvent },
  question: { machine: questionMachine, input: QuestionInput, event: QuestionEvent },
  grant: { machine: grantMachine, input: GrantInput, event: GrantEvent },
  run: { machine: runMachine, input: RunInput, event: RunEvent },
  browser: { machine: browserMachine, input: BrowserInput, event: BrowserEvent },
} as const;

export type ChartName = keyof typeof charts;

/** An actor's address is its chart's name, a colon and an id. */
export function chartOf(actor: string): ChartName {
  const name = actor.slice(0, actor.indexOf(':'));
  if (!Object.hasOwn(charts, name)) throw new Error(`No chart runs the actor "${actor}".`);
  return name as ChartName;
}
