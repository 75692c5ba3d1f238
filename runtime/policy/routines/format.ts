// Reads and writes a routine's file, which a person may have edited or brought from elsewhere.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { parseOrigin } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { ROUTINE_FORMAT, Routine, type RoutineStep } from '../../protocol/routine.ts';
import { foldName, namesIn, namesInStep } from './template.ts';

/** Of the content, so that spacing, line ends and the order of a step's keys do not count. */
export const digestOf = (routine: Routine): string =>
  createHash('sha256')
    .update(JSON.stringify(Routine.parse(routine)))
    .digest('hex');

export const textOf = (routine: Routine): string => `${JSON.stringify(Routine.parse(routine), null, 2)}\n`;

function checkStep(step: RoutineStep, sites: string[], known: Set<string>): void {
  if (step.action === 'read') {
    refuseIf(known.has(step.name), `${quote(step.name)} is the name of another value already`);
    const places = namesIn(step.pattern).filter((name) => name === step.name);
    refuseIf(places.length !== 1, `its pattern must hold {{${step.name}}} once`);
    known.add(step.name);
  }
  const unknown = namesInStep(step).find((name) => !known.has(name));
  refuseIf(unknown !== undefined, `${quote(unknown ?? '')} is not among the inputs (write {{{{ for two plain braces)`);
  if ('site' in step) refuseIf(!sites.includes(step.site), `${step.site} is not among the sites`);
}

/** Checks what the schema cannot, and writes each site one way. */
export function checkRoutine(routine: Routine): Routine {
  const sites = routine.sites.map((site) => parseOrigin(site));
  const names = Object.keys(routine.inputs);
  refuseIf(new Set(names.map(foldName)).size < names.length, 'two inputs differ only in capitals or separators');
  refuseIf(routine.steps[0]?.action !== 'navigate', 'the first step must be a navigate');
  const known = new Set(names);
  const steps = routine.steps.map((written, index) => {
    try {
      const step = 'site' in written ? { ...written, site: parseOrigin(written.site) } : written;
      checkStep(step, sites, known);
      return step;
    } catch (error) {
      throw new Refusal('INVALID_ARGUMENT', `step ${index + 1}: ${Refusal.from(error).message}`);
    }
  });
  return { ...routine, sites, steps };
}

function causeOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (!(error instanceof z.ZodError))
    return `it is not plain JSON, saved as UTF-8 with no comment or trailing comma (${(error as Error).message})`;
  return error.issues
    .slice(0, 5)
    .map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(': '))
    .join('; ');
}

export function parseRoutine(bytes: Uint8Array, path: string): Routine {
  try {
    const json = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
    const isNewer = typeof json?.version === 'number' && json.version > ROUTINE_FORMAT;
    refuseIf(isNewer, `it has format ${json?.version}, from a later Reins, so upgrade this one`);
    return checkRoutine(Routine.parse(json));
  } catch (error) {
    const cause = causeOf(error).replace(/\.$/, '');
    throw new Refusal(
      'INVALID_ARGUMENT',
      `${path} cannot be used: ${cause}. Correct the file, or save the routine again.`,
    );
  }
}
