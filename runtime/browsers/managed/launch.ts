// What the managed browser needs from the host, which alone knows how to find and start a browser.
import type { Connection } from '../shared/browser.ts';
import type { DevTools } from '../shared/devtools.ts';

export interface Launch {
  window: boolean;
  /** The extension says this when it connects, which tells it from the person's. */
  name: string;
}

export interface Launched {
  process: { pid?: number };
  devTools: DevTools;
  exited: Promise<void>;
  close(): Promise<void>;
}

export interface Running extends Launched {
  connection: Connection;
}

export interface Launcher {
  launch(home: string, launch: Launch): Promise<Launched>;
  hasDisplay(): boolean;
}
