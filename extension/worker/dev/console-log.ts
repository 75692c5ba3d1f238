import type { Protocol } from 'devtools-protocol';
import * as z from 'zod';
import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { maskAddress, maskJson, maskLoose } from '../../../runtime/common/mask-data.ts';
import { isSecretName } from '../../../runtime/common/secret-names.ts';
import type { ConsoleLine } from '../../../runtime/protocol/developer-link.ts';
import type { CdpEvent } from '../cdp.ts';
import type { Contexts } from './contexts.ts';
import type { Recording } from './recording.ts';
import type { Sites } from './sites.ts';

const MAX_TEXT = 1000;
/** A value is masked whole before it is cut, up to this length. */
const MAX_MASKED = 20_000;
const MAX_STACK = 3;

/** The name of both the isolated world that times scripts, and the binding that it reports through. */
export const TIMER = 'reinsSlowScripts';

/** Runs in the page's frames, and uses nothing from outside itself. */
export function reportSlowScripts(binding: string): void {
  const SLOW_MS = 100;
  const world = globalThis as unknown as Record<string, (json: string) => void> & { observer?: PerformanceObserver };
  world.observer?.disconnect();
  world.observer = new PerformanceObserver((frames) => {
    for (const { scripts } of frames.getEntries() as Array<PerformanceEntry & { scripts: PerformanceEntry[] }>) {
      for (const script of scripts) if (script.duration >= SLOW_MS) world[binding]?.(JSON.stringify(script));
    }
  });
  world.observer.observe({ type: 'long-animation-frame', buffered: true });
}

const SlowScript = z.object({
  duration: z.number(),
  invoker: z.string(),
  invokerType: z.string(),
  sourceURL: z.string(),
  sourceFunctionName: z.string(),
  sourceCharPosition: z.number(),
});

type Position = { url?: string; lineNumber?: number; columnNumber?: number; functionName?: string };

const levelOf = (type: string): ConsoleLine['level'] =>
  type === 'error' || type === 'assert' ? 'error' : type === 'warning' ? 'warning' : 'log';

/** As in `console.log('token', token)`. */
const announcesSecret = (label: unknown): boolean =>
  typeof label === 'string' && isSecretName(label.slice(-60).trim().split(' ').at(-1) ?? '');

/** Fills in the console's `%s` and its kin. `%c` takes a style, which has no text. */
function formatted([first = '', ...rest]: string[]): string {
  const filled = first.replace(/%[sdifoOc]/g, (mark) => {
    const word = rest.shift() ?? mark;
    return mark === '%c' ? '' : word;
  });
  return [filled, ...rest].join(' ');
}

/** Turns console calls, uncaught errors, Chrome's own complaints and slow scripts into a recording. */
export class ConsoleLog {
  readonly #recording: Recording;
  readonly #sites: Sites;
  readonly #contexts: Contexts;
  readonly #raw: boolean;

  constructor(recording: Recording, sites: Sites, contexts: Contexts, raw: boolean) {
    this.#recording = recording;
    this.#sites = sites;
    this.#contexts = contexts;
    this.#raw = raw;
  }

  onEvent({ method, params, session }: CdpEvent): void {
    const isFrom = (world: 'page' | 'timer', id: number | undefined): boolean => {
      const context = this.#contexts.get(session, id);
      return Boolean(context && (world === 'timer' || context.isPage) && this.#sites.allows(context.frameId));
    };
    if (method === 'Runtime.consoleAPICalled' && isFrom('page', params.executionContextId)) {
      const words = params.args.slice(0, 20).map((value, index) => {
        const hidden = !this.#raw && value.type !== 'object' && announcesSecret(params.args[index - 1]?.value);
        return hidden ? '***' : this.#inWords(value);
      });
      this.#log(levelOf(params.type), formatted(words), params.stackTrace?.callFrames ?? []);
    } else if (method === 'Runtime.exceptionThrown' && isFrom('page', params.exceptionDetails.executionContextId)) {
      const { text, exception, stackTrace } = params.exceptionDetails;
      const what = exception ? this.#inWords(exception) : '';
      const message = text.includes(what) ? text : `${text} ${what}`;
      this.#log('error', message, stackTrace?.callFrames ?? [params.exceptionDetails]);
    } else if (method === 'Log.entryAdded' && params.entry.level !== 'verbose' && this.#sites.allAllowed) {
      // These name no frame, so they are kept only while every frame may be read.
      this.#log(levelOf(params.entry.level), params.entry.text, params.entry.stackTrace?.callFrames ?? [params.entry]);
    } else if (
      method === 'Runtime.bindingCalled' &&
      params.name === TIMER &&
      isFrom('timer', params.executionContextId)
    ) {
      const script = SlowScript.parse(JSON.parse(params.payload));
      const what = script.invokerType.endsWith('-script') ? 'A script' : script.invoker;
      const url =
        script.sourceURL + (script.sourceCharPosition > 0 ? ` at character ${script.sourceCharPosition}` : '');
      this.#log('slow', `${what} ran for ${Math.round(script.duration)} ms`, [
        { url, functionName: script.sourceFunctionName },
      ]);
    }
  }

  #inWords({ type, subtype, value, description = type, preview }: Protocol.Runtime.RemoteObject): string {
    if (subtype === 'error') return description.split(/\n\s+at /)[0] ?? '';
    if (typeof value === 'string') {
      const text = value.slice(0, MAX_MASKED);
      return (!this.#raw && maskJson(text)) || text;
    }
    if (!preview || (subtype && subtype !== 'array')) return subtype === 'null' ? 'null' : String(value ?? description);
    const fields = preview.properties.map(({ name, value: field = '' }) => {
      const shown = this.#raw || !isSecretName(name) ? field : '***';
      return subtype === 'array' ? shown : `${name}: ${shown}`;
    });
    const inside = [...fields, ...(preview.overflow ? ['…'] : [])].join(', ');
    return subtype === 'array' ? `[${inside}]` : `{${inside}}`;
  }

  #log(level: ConsoleLine['level'], text: string, positions: Position[]): void {
    // Reins wraps the page's timers and requests, and is no part of the page's fault.
    const pages = positions.filter(({ url }) => url && !url.startsWith(location.origin));
    const stack = pages
      .slice(0, level === 'log' ? 1 : MAX_STACK)
      .map(({ url = '', functionName, lineNumber, columnNumber }) => {
        const place = [lineNumber, columnNumber].flatMap((index) => (index === undefined ? [] : index + 1));
        const address = (this.#raw ? url : maskAddress(url)).slice(0, 250);
        return `${functionName?.slice(0, 80) ?? ''} ${[address, ...place].join(':')}`.trim();
      });
    const kept = this.#raw ? maskKnown(text) : maskLoose(text.slice(0, MAX_MASKED));
    this.#recording.log({ level, text: kept.slice(0, MAX_TEXT), stack });
  }
}
