import { EventEmitter } from 'node:events';
import { workspacesOf } from '../client/folders.ts';
import { guardedPagePorts } from '../client/guarded-pages.ts';
import { parseAddress, refuseIfForbidden } from '../common/origin.ts';
import { Refusal } from '../common/refusal.ts';
import { parseSite } from '../common/sites.ts';
import { isListed } from '../common/wildcards.ts';
import type { AccessMode, ApprovalMode, CallerPolicy } from '../protocol/client-link.ts';
import type { Overview } from '../protocol/person-link.ts';
import { readSettings, type Settings, updateSettings } from './settings.ts';

/** From `reins broker`'s flags. They last as long as that broker. */
export interface Overrides {
  accessMode?: AccessMode;
  allowedOrigins?: string[];
}

/** What one call may do: the stricter of the broker's settings and its adapter's. */
export interface Rules {
  revision: number;
  accessMode: AccessMode;
  approvalMode: ApprovalMode;
  /** Both sides said personal: any http(s) site, and no consent to each tab. */
  personal: boolean;
  allowedOrigins: string[];
  alwaysOrigins: string[];
  trustedOrigins: string[];
  skipRoutine: boolean;
  riskGuard: boolean;
  guardedPorts: number[];
  workspace: string | undefined;
  uploadFolders: string[];
}

const STRICTEST_FIRST: ApprovalMode[] = ['per-action', 'per-lease', 'trusted', 'personal'];

export const isStricter = (mode: ApprovalMode, than: ApprovalMode): boolean =>
  STRICTEST_FIRST.indexOf(mode) < STRICTEST_FIRST.indexOf(than);

/** Reads the settings for every call, so that a change needs no restart. */
export class Policy {
  /** The loopback ports of the broker's own servers, by their owner. */
  readonly ownPorts = new Map<object, number[]>();
  readonly events = new EventEmitter<{ changed: [] }>();
  readonly home: string;
  readonly #flagOrigins: Set<string>;
  #accessMode: AccessMode | undefined;
  #revision = 0;

  constructor(home: string, { accessMode, allowedOrigins = [] }: Overrides) {
    this.home = home;
    this.#accessMode = accessMode;
    this.#flagOrigins = new Set(allowedOrigins.map(parseSite));
  }

  /** Counts the changes made through this object. */
  get revision(): number {
    return this.#revision;
  }

  get chosen(): Pick<Overview, 'accessMode' | 'allowedOrigins' | 'alwaysOrigins'> {
    try {
      const { accessMode = null, allowedOrigins, alwaysOrigins } = readSettings(this.home);
      return {
        accessMode: this.#accessMode ?? accessMode,
        allowedOrigins: [...new Set([...allowedOrigins, ...this.#flagOrigins])].sort(),
        alwaysOrigins,
      };
    } catch {
      // Each tool call reports what is wrong with the file.
      return { accessMode: this.#accessMode ?? null, allowedOrigins: [], alwaysOrigins: [] };
    }
  }

  get accessMode(): AccessMode {
    return this.chosen.accessMode ?? 'restricted';
  }

  get watchesMedia(): boolean {
    try {
      return readSettings(this.home).watchMedia;
    } catch {
      // Each tool call reports what is wrong with the file.
      return false;
    }
  }

  get guardedPorts(): number[] {
    return [...[...this.ownPorts.values()].flat(), ...guardedPagePorts(this.home)];
  }

  rulesFor(caller: CallerPolicy): Rules {
    const settings = readSettings(this.home);
    const accessMode = this.#accessMode ?? settings.accessMode ?? 'restricted';
    if (caller.approvalMode === 'personal' && accessMode === 'restricted') {
      throw new Refusal(
        'APPROVAL_DENIED',
        'This client asks for personal mode, but Reins is in restricted mode. The person can choose personal with ' +
          '`reins setup` or `reins broker --access-mode personal`, or give the client another approval mode.',
      );
    }
    const named = STRICTEST_FIRST.find((mode) => mode === caller.approvalMode || mode === settings.approvalMode);
    const approvalMode =
      (named ?? 'personal') === 'personal' && accessMode === 'restricted' ? 'per-action' : (named ?? 'personal');
    const trustedOrigins = [...settings.trustedOrigins, ...(caller.trustedOrigins ?? []).map(parseSite)];
    const workspaces = workspacesOf(caller);
    return {
      revision: this.#revision,
      accessMode,
      approvalMode,
      personal: approvalMode === 'personal',
      // An adapter's trust cannot add a site to a restricted broker.
      allowedOrigins: [
        ...settings.allowedOrigins,
        ...this.#flagOrigins,
        ...(accessMode === 'personal' ? trustedOrigins : []),
      ],
      // Taking a site off the allowed list by hand takes back its "always" too.
      alwaysOrigins: settings.alwaysOrigins.filter((site) => isListed(site, settings.allowedOrigins)),
      trustedOrigins,
      skipRoutine: caller.skipRoutine ?? false,
      riskGuard: settings.riskGuard,
      guardedPorts: this.guardedPorts,
      workspace: workspaces[0],
      uploadFolders: [...workspaces, ...settings.uploadFolders],
    };
  }

  /** An address that the person typed for the managed browser. They need no grant, but Reins' own pages stay out. */
  addressForPerson(typed: string): string {
    const { href } = parseAddress(typed);
    refuseIfForbidden(href, this.guardedPorts);
    return href;
  }

  /** Allows a site that the person names before any question. Their tabs and the steps there are still asked about. */
  allowAhead(typed: string): string {
    const site = parseSite(typed);
    if (!site.includes('*')) refuseIfForbidden(site, this.guardedPorts);
    this.#save(({ allowedOrigins, alwaysOrigins }) => ({
      allowedOrigins: [...allowedOrigins, site],
      alwaysOrigins: alwaysOrigins.filter((other) => isListed(other, allowedOrigins)),
    }));
    return site;
  }

  allowAlways(origin: string): void {
    this.#save(({ allowedOrigins, alwaysOrigins }) => ({
      allowedOrigins: [...allowedOrigins, origin],
      alwaysOrigins: [...alwaysOrigins, origin],
    }));
  }

  #save(change: (saved: Settings) => Partial<Settings>): void {
    updateSettings(this.home, change);
    this.#revision++;
    this.events.emit('changed');
  }

  /** Its trust goes too, which would otherwise go on allowing it. */
  remove(origin: string): void {
    const others = (origins: string[]): string[] => origins.filter((other) => other !== origin);
    this.#flagOrigins.delete(origin);
    this.#revision++;
    updateSettings(this.home, (saved) => ({
      allowedOrigins: others(saved.allowedOrigins),
      alwaysOrigins: others(saved.alwaysOrigins),
      trustedOrigins: others(saved.trustedOrigins),
    }));
  }

  restrict(): void {
    this.#accessMode = undefined;
    this.#revision++;
    updateSettings(this.home, { accessMode: 'restricted' });
  }
}

/** Whether the mode lets an ordinary step on this origin go ahead unasked. */
export function waivesOrdinary({ skipRoutine, approvalMode, trustedOrigins }: Rules, origin: string): boolean {
  return skipRoutine || approvalMode === 'personal' || (approvalMode === 'trusted' && isListed(origin, trustedOrigins));
}
