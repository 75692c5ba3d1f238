import { maskOutput } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import type { RoutineStore } from '../../policy/routines/store.ts';
import type { Question } from '../../protocol/question.ts';
import type { Routine, RunReport } from '../../protocol/routine.ts';
import type { ArgumentsOf } from '../../protocol/tools/tools.ts';
import { lookAfterArrival, readableTab } from '../observe/look.ts';
import { denied } from '../shared/approval.ts';
import type { Call } from '../shared/call.ts';
import { type DoneStep, jobOf } from '../shared/job.ts';
import { LeasedTab } from '../shared/leased-tab.ts';
import { describeStep, type Reply } from '../shared/reply.ts';
import type { SecretServices } from '../shared/secret-names.ts';
import { byInputName, checkValues, textsOf } from './bind.ts';
import { compose, type Material } from './compose.ts';
import { shownIn } from './other-steps.ts';
import type { RowInSheet, RunResult, Runs } from './runs.ts';
import { approvalText, doneLine, routineLines, stepLine, summaryLine } from './wording.ts';

type Arguments = ArgumentsOf<'browser_routine'>;

export interface RoutineServices extends SecretServices {
  routines: RoutineStore;
  runs: Runs;
  sheet: RowInSheet | undefined;
}

async function askToApprove(call: Call, text: Question['text'], routine: Routine, tab?: string): Promise<void> {
  const connection = tab ? call.tabs.leases.onTab(tab)?.connection : undefined;
  await call.access.ask({
    question: { kind: 'saving', text, offers: ['always'] },
    origin: routine.sites[0] as string,
    place: call.placeOf(connection),
    refusal: denied(),
  });
}

function stepsToSave(call: Call, { from, to }: Arguments): DoneStep[] {
  const job = jobOf(call.scope);
  refuseIf(job.steps.length === 0, 'This conversation has no verified step to save. Do the job once, then save it.');
  const numbers = `The steps are numbered ${job.steps[0]?.number} to ${job.steps.at(-1)?.number}; show with no name lists them.`;
  const isKnown = (wanted: number | undefined): boolean => !wanted || job.steps.some(({ number }) => number === wanted);
  const done = (from ? job.steps : job.current).filter(({ number }) => number >= (from ?? 0) && (!to || number <= to));
  refuseIf(!isKnown(from) || !isKnown(to) || done.length === 0, `"from" and "to" are no range of steps. ${numbers}`);
  return done;
}

async function outputsOf(call: Call, args: Arguments, done: DoneStep[]): Promise<Material['outputs']> {
  const values = textsOf(args.outputs);
  if (values.size === 0) return undefined;
  const tab = await readableTab(call, done.at(-1)?.tab);
  return { values, shown: await shownIn(tab), tab: tab.id };
}

async function save(call: Call, args: Arguments, { routines }: RoutineServices): Promise<Reply> {
  call.refuseIfStopped();
  const name = routines.nameFor(args.name);
  const job = jobOf(call.scope);
  const done = stepsToSave(call, args);
  const outputs = await outputsOf(call, args, done);
  const runInputs = done.some(({ isFromRun }) => isFromRun) ? job.runInputs : undefined;
  const routine = compose({ done, inputs: textsOf(args.inputs), runInputs, outputs });
  const occasion = routines.names.includes(name) ? 'replaces' : 'new';
  await askToApprove(call, approvalText(name, routine, occasion), routine, done.at(-1)?.tab);
  const path = routines.saveApproved(name, routine);
  job.close();

  const lines = [`Saved as ${quote(path, 300)}.`, ...routineLines({ name, path, routine, isApproved: true })];
  if (Object.values(routine.inputs).some(({ hidden }) => hidden))
    lines.push(
      'note: the value of a hidden input was not saved, so each run needs it. The person can store a password with ' +
        '`reins secret set`; a routine saved from a fill with that secret needs none.',
    );
  return { lines };
}

function howToGoOn({ outcome, reports }: RunResult, name: string, { steps }: Routine): string[] {
  const at = reports.length - 1;
  const sent =
    outcome === 'uncertain'
      ? 'Its earlier input may have been acted on: look, and do not just run it again.'
      : 'It had sent nothing.';
  const isPersons = ['INTERRUPTED', 'REVOKED', 'CANCELLED'].includes(reports.at(-1)?.code ?? '');
  const mend =
    'An agent can finish the job in this tab with browser_act, then save under the same name to mend the routine.';
  return [
    `The routine ${quote(name)} stopped at step ${at + 1} of ${steps.length}. ${sent} From there, it has:`,
    ...steps.map(stepLine).slice(at),
    ...(isPersons ? [] : [mend]),
  ];
}

function reportOf({ outcome, reports, values }: RunResult): RunReport {
  const last = outcome === 'verified' ? undefined : reports.at(-1);
  return {
    outcome,
    values: Object.fromEntries([...values].map(([name, value]) => [name, maskOutput(value)])),
    cause: last && maskOutput(`Step ${reports.length}: ${last.outcome} ${describeStep(last)}`),
    code: last?.code,
  };
}

async function runRoutine(call: Call, args: Arguments, services: RoutineServices): Promise<Reply> {
  const { routines, runs, sheet } = services;
  call.refuseIfStopped();
  const saved = routines.read(args.name);
  const { name, routine } = saved;
  const inputs = byInputName(routine, textsOf(args.inputs));
  checkValues(routine, inputs);
  const browser = args.browser ?? routine.browser ?? call.scope.pin;
  if (!saved.isApproved) {
    // A browser that is still on its way to a new broker could not show the question.
    await call.browsers.named(browser).connect(call.access, { browser });
    await askToApprove(call, approvalText(name, routine, 'unapproved'), routine);
    routines.approve(name, routine);
  }

  const result = await runs.run({ call, services, saved, inputs, browser, sheet });
  const data = reportOf(result);
  if (result.outcome === 'verified') {
    const values = [...result.values].map(([output, value]) => `${output}: ${quote(value, 300)}`);
    const lines = [...result.reports, `The routine ${quote(name)} ran, and every step was verified.`, ...values];
    return { lines, data, complete: true };
  }
  const { lease } = call;
  const showsPage = lease && !sheet && call.access.allows(lease.url);
  const page = showsPage ? (await lookAfterArrival(new LeasedTab(call, lease))).lines : [];
  return { lines: [...result.reports, ...howToGoOn(result, name, routine), ...page], data, complete: true };
}

async function show(call: Call, { name }: Arguments, { routines }: RoutineServices): Promise<Reply> {
  if (name) {
    const saved = routines.read(name);
    return { lines: routineLines(saved), data: { name: saved.name, routine: saved.routine } };
  }
  const job = jobOf(call.scope);
  if (job.steps.length === 0)
    throw new Refusal('NOT_FOUND', 'This conversation has no verified step yet. Name a routine.');
  return {
    lines: [
      `This conversation's verified steps. save starts at ${job.current[0]?.number}.`,
      ...job.steps.map(doneLine),
    ],
  };
}

const ACTIONS: Record<Arguments['action'], (call: Call, args: Arguments, services: RoutineServices) => Promise<Reply>> =
  {
    async list(_call, { name, inputs }, { routines }) {
      refuseIf(name && inputs, 'Say what to do with the routine: give "action" as save or run.');
      const lines = routines.list().map(summaryLine);
      return { lines: lines.length > 0 ? lines : ['No routine is saved.'] };
    },
    save,
    run: runRoutine,
    show,
    async drop(call, { name }, { routines }) {
      call.refuseIfStopped();
      return { lines: [`Dropped the routine ${quote(routines.drop(name))}.`] };
    },
  };

export function run(call: Call, args: Arguments, services: RoutineServices): Promise<Reply> {
  return ACTIONS[args.action](call, args, services);
}
