import { join } from 'node:path';
import * as z from 'zod';
import { reinsHome } from '../../runtime/client/home.ts';
import type { CallerPolicy } from '../../runtime/protocol/client-link.ts';
import { ToolOption } from '../tools/definitions.ts';
import type { Context, SettingsScope } from './services.ts';
import { switchFile } from './switch-file.ts';
import { Switches } from './switches.ts';
import { NAMESPACE } from './web-link.ts';

/** The plugin's row. It gives each switch its starting value, which the card's choices then override. */
export const Config = z.preprocess(
  (row) => row ?? {},
  Switches.extend({
    trustedOrigins: z.array(z.string()).optional(),
    /** Off lets conversations use the person's tabs even where Reins cannot tell which one is in view. */
    requireVisible: z.boolean().default(true),
  }),
);
export type Config = z.infer<typeof Config>;

export class Settings {
  /** What is wrong with the stored switches. */
  error: string | undefined;
  readonly requireVisible: boolean;
  readonly #trustedOrigins: string[] | undefined;
  readonly #listeners = new Set<() => void>();
  #switches: Switches;
  #stored: SettingsScope | undefined;

  constructor({ trustedOrigins, requireVisible, ...switches }: Config) {
    this.requireVisible = requireVisible;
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
    const { approvalMode, browser, policy } = this.#switches;
    return {
      approvalMode: approvalMode === 'saved' || approvalMode === 'intent' ? undefined : approvalMode,
      browser: browser || undefined,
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
    this.error = undefined;
    this.#adopt(next);
  }

  /** Loads the saved switches, and saves each change from now on. */
  storeIn(context: Context, schema: unknown): void {
    const base = this.#switches;
    // From 0.1.7 DSH stores no settings for a plugin.
    const stored =
      context.get('settings')?.register?.(NAMESPACE, schema, { base }) ??
      switchFile(join(context.get('profileContext')?.home ?? reinsHome(), `${NAMESPACE}.json`), base);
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
