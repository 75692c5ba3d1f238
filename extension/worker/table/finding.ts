// Finds a table, and the control that the model named as its pager, in any frame of the tab.
import { Refusal } from '../../../runtime/common/refusal.ts';
import { describeFrames, type UnreadFrame } from '../../../runtime/common/unread.ts';
import type { Shape } from '../../../runtime/protocol/table-link.ts';
import type { Named, Target } from '../../../runtime/protocol/target.ts';
import type { FoundTable } from '../../page/table/api.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { bestMatches, locate } from '../locate.ts';
import { inSubframes } from '../see/subframes.ts';

const FRAME_MS = 5000;

type Found = NonNullable<FoundTable['table']> & { frame: Frame };

export async function findTable(
  frame: Frame,
  wanted: { region?: number; shape?: Shape },
): Promise<{ found?: Found; unread: UnreadFrame[] }> {
  const { table, slots } = await frame.call('findTable', wanted);
  if (table && wanted.shape) return { found: { ...table, frame }, unread: [] };
  const inner = await inSubframes(frame, slots, FRAME_MS, (child) => findTable(child, { shape: wanted.shape }));
  const all = [...(table ? [{ ...table, frame }] : []), ...inner.flatMap(({ value }) => value?.found ?? [])];
  return {
    found: all.sort((one, other) => other.score - one.score)[0],
    unread: inner.flatMap(({ value, unread }) => unread ?? value.unread),
  };
}

export function noTable(isAimed: boolean, unread: UnreadFrame[]): Refusal {
  const where = isAimed ? 'at that target' : 'on the page';
  const frames = unread.length > 0 ? `, but ${describeFrames(unread)} could not be searched` : '';
  const next = 'Wait if the page is loading, give one of its rows as target, or use browser_read.';
  return new Refusal('NOT_FOUND', `There is no table, grid or list of like cards ${where}${frames}. ${next}`);
}

const withoutNumbers = (name: string): string => name.replace(/[\d,.]+/g, '');

/** The pager that the model named. Each page may draw it anew, so it is found again by its locator, or by its name. */
export class GivenPager {
  readonly #target: Target;
  /** As it was found at first. */
  readonly control: Named;

  private constructor(target: Target, first: Named) {
    this.#target = target;
    this.control = first;
  }

  static async find(tab: LeasedTab, target: Target): Promise<GivenPager> {
    // A pager above the table and another below it are one pager.
    const matches = target.by === 'ref' || target.by === 'point' ? [] : (await bestMatches(tab, target)).best;
    const [one, ...others] = matches.flatMap(({ found }) => found);
    if (one && others.length === 1 && others[0]?.name === one.name && target.by !== 'css')
      return new GivenPager(target, one);
    const { frame, id } = await locate(tab, target);
    return new GivenPager(target, await frame.call('describe', id));
  }

  /** Its id in the table's frame. Nothing once it has gone, or reads otherwise: that is another control. */
  async idIn(frame: Frame): Promise<number | undefined> {
    const target = this.#target;
    const { role, name, handle } = this.control;
    const isLocator = target.by !== 'ref' && target.by !== 'point';
    if (!isLocator && handle.document === frame.document && (await frame.call('isStillThere', handle.id)))
      return handle.id;
    const byName = { by: 'role', role, name: name.replace(/\d.*/, '').trim() || undefined } as const;
    const { found } = await frame.call('find', isLocator ? target : byName);
    const same = found.filter((each) => withoutNumbers(each.name) === withoutNumbers(name));
    // With no name to go by, only a locator or a lone match can tell which it is.
    return isLocator || name || same.length === 1 ? same[0]?.handle.id : undefined;
  }
}
