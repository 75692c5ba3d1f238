import * as z from 'zod';
import type { CallerPolicy } from '../../runtime/protocol/client-link.ts';
import { ToolOption } from '../tools/definitions.ts';
import { registerSettings } from './compat.ts';
import type { Context, SettingsScope } from './services.ts';
import { Switches } from './switches.ts';

/** The plugin's row. It gives each switch its starting value, which the card's choices then override. */
export const Config = z.preprocess(
  (row) => row ?? {},
  Switches.extend({ trustedOrigins: z.array(z.string()).optional() }),
);
export type Config = z.infer<typeof Config>;

export class Settings {
  /** What is wrong with the stored switches. */
  error: string | undefined;
  readonly #trustedOrigins: string[] | undefined;
  readonly #listeners = new Set<() => void>();
  #switches: Switches;
  #stored: SettingsScope | undefined;

  constructor({ trustedOrigins, ...switches }: Config) {
    this.#trustedOrigins = trustedOrigins;
    this.#switches = switches;
  }

  get switches(): Switches {
    return this.#switches;
  }

  get enabledOptions(): ToolOption[] {
    return ToolOption.options.filter((option) => this.#switches[option]);
  }

  get sharesPage(): boolean {
    return this.#switches.bridge && this.#switches.currentPage;
  }

  get policy(): CallerPolicy {
    const { approvalMode, policy } = this.#switches;
    return {
      approvalMode: approvalMode === 'saved' || approvalMode === 'intent' ? undefined : approvalMode,
      trustedOrigins: this.#trustedOrigins,
      skipRoutine: !policy || approvalMode === 'intent',
    };
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }

  async change(patch: object): Promise<void> {
    const next = Switches.strict().parse({ ...this.#switches, ...patch });
    await this.#stored?.update(this.error ? next : patch);
    this.#adopt(next);
  }

  /** Keeps the switches in DSH's own settings file. Where DSH offers none, they last until it exits. */
  storeIn(context: Context, schema: unknown): void {
    const stored = registerSettings(context, schema, this.#switches);
    if (!stored) return;
    this.#stored = stored;
    const load = (): void => {
      const parsed = Switches.safeParse(stored.get());
      this.error = parsed.error && z.prettifyError(parsed.error);
      // A damaged file may have held a restriction, so nothing runs until it is put right.
      this.#adopt(parsed.data ?? { ...this.#switches, tools: false, currentPage: false });
    };
    context.effect(() => stored.watch(load));
    load();
  }

  #adopt(switches: Switches): void {
    if (JSON.stringify(switches) === JSON.stringify(this.#switches)) return;
    this.#switches = switches;
    for (const listener of this.#listeners) listener();
  }
}
