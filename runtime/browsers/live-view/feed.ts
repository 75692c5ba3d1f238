import type { ScreenListener } from '../../common/screen.ts';
import type { InputResult, PageControls, Picture, Size, ViewInput } from '../../common/view-data.ts';
import type { Source } from './sources.ts';

/** One tab's stream, shared by all who watch it. It runs from the first of them until the last has left. */
export class Feed implements ScreenListener {
  readonly #watchers = new Set<ScreenListener>();
  readonly #source: Promise<Source>;
  readonly #onEmpty: () => void;
  #picture: Picture | undefined;
  #surround: PageControls | undefined;

  constructor(open: (listener: ScreenListener) => Promise<Source>, onEmpty: () => void) {
    this.#source = open(this);
    this.#onEmpty = onEmpty;
    this.#withSource(() => {});
  }

  join(watcher: ScreenListener): void {
    this.#watchers.add(watcher);
    // A still page sends nothing more.
    if (this.#picture) watcher.picture(this.#picture);
    if (this.#surround) watcher.surround(this.#surround);
  }

  leave(watcher: ScreenListener): void {
    this.#watchers.delete(watcher);
    if (this.#watchers.size > 0) return;
    this.#onEmpty();
    this.#withSource((source) => source.stop());
  }

  picture(picture: Picture): void {
    this.#picture = picture;
    for (const watcher of this.#watchers) watcher.picture(picture);
  }

  surround(surround: PageControls): void {
    this.#surround = surround;
    for (const watcher of this.#watchers) watcher.surround(surround);
  }

  fit(size: Size): void {
    this.#withSource((source) => source.fit(size));
  }

  async perform(input: ViewInput): Promise<InputResult> {
    return (await this.#source).perform(input);
  }

  /** A source fails when its tab has gone, and then its watchers are about to move on. */
  #withSource(use: (source: Source) => void): void {
    this.#source.then(use, () => {});
  }
}
