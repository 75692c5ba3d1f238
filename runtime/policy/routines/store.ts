// The routines in a home, and which content of each the person has approved.
import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import type { Routine } from '../../protocol/routine.ts';
import { digestOf, parseRoutine, textOf } from './format.ts';

const MAX_FILE_BYTES = 5_000_000;
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]{0,63}(?<![. ])$/u;
/** Windows keeps these names for devices. */
const RESERVED = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

export interface SavedRoutine {
  name: string;
  path: string;
  routine: Routine;
  isApproved: boolean;
}

/** A file that cannot be used is listed too, with why. */
export type ListedRoutine = SavedRoutine | { name: string; fault: string };

const fold = (name: string): string => name.normalize('NFC').toLowerCase();
const approvalOf = (routine: Routine): string => `${JSON.stringify({ version: 1, digest: digestOf(routine) })}\n`;

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, text, { mode: 0o600 });
}

export class RoutineStore {
  readonly events = new EventEmitter<{ changed: [] }>();
  readonly #home: string;
  readonly #folder: string;

  constructor(home: string) {
    this.#home = home;
    this.#folder = join(home, 'routines');
  }

  get names(): string[] {
    const files = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    const names = files.filter((file) => file.endsWith('.json')).map((file) => file.slice(0, -'.json'.length));
    return names.filter((name) => NAME.test(name)).sort();
  }

  /** The name as its file has it, or as a new file would. Capitals do not count, as on many disks. */
  nameFor(written: string | undefined): string {
    const name = (written ?? '').trim().replace(/\.json$/i, '');
    const rule = 'A routine needs a name of up to 64 letters, digits, spaces, dots, dashes and underscores';
    refuseIf(!NAME.test(name) || RESERVED.test(name), name ? `${rule}, which ${quote(name, 80)} is not.` : `${rule}.`);
    const { names } = this;
    return names.includes(name) ? name : (names.find((other) => fold(other) === fold(name)) ?? name);
  }

  /** Beside the routines' folder and not in it, so that no approval travels with a routine through git. */
  statePath(name: string, kind: 'approval.json' | 'rows.jsonl'): string {
    return join(this.#home, 'routine-state', `${fold(name)}.${kind}`);
  }

  read(written: string | undefined): SavedRoutine {
    const name = this.#existing(written);
    const path = this.#pathOf(name);
    if (statSync(path).size > MAX_FILE_BYTES)
      throw new Refusal(
        'TOO_LARGE',
        `${path} is over ${MAX_FILE_BYTES / 1e6} MB, which no routine is. Check the file.`,
      );
    const routine = parseRoutine(readFileSync(path), path);
    const approval = this.statePath(name, 'approval.json');
    const isApproved = existsSync(approval) && readFileSync(approval, 'utf8') === approvalOf(routine);
    return { name, path, routine, isApproved };
  }

  list(): ListedRoutine[] {
    return this.names.map((name) => {
      try {
        return this.read(name);
      } catch (error) {
        return { name, fault: Refusal.from(error).message };
      }
    });
  }

  /** Only for content that the person has just said yes to. */
  approve(name: string, routine: Routine): void {
    write(this.statePath(name, 'approval.json'), approvalOf(routine));
    this.events.emit('changed');
  }

  saveApproved(name: string, routine: Routine): string {
    write(this.#pathOf(name), textOf(routine));
    this.approve(name, routine);
    return this.#pathOf(name);
  }

  /** The record of sent rows stays, so that a routine saved again under this name repeats none. */
  drop(written: string | undefined): string {
    const name = this.#existing(written);
    rmSync(this.statePath(name, 'approval.json'), { force: true });
    rmSync(this.#pathOf(name));
    this.events.emit('changed');
    return name;
  }

  #pathOf(name: string): string {
    return join(this.#folder, `${name}.json`);
  }

  #existing(written: string | undefined): string {
    const name = this.nameFor(written);
    const { names } = this;
    if (names.includes(name)) return name;
    const next =
      names.length > 0 ? `Choose from ${names.map((each) => quote(each)).join(', ')}.` : 'None is saved yet.';
    throw new Refusal('NOT_FOUND', `There is no routine ${quote(name)}. ${next}`);
  }
}
